"""What is wrong with a game, and the smallest change that mends it."""
