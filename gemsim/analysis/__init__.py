"""From runs to answers: estimates, comparisons, sweeps, tournaments and tuning."""
