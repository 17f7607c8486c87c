"""Playing one game by hand: the registry, `Game`, `View`, positions and saved games."""
