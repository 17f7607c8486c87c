"""How `learner` reads a game, teaches itself, and keeps what it has learnt."""
