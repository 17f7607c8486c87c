"""The parts of the explorer: its question, the work on it, and the forms of its answer."""
