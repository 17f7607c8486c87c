"""What a game must provide, and the compiled machinery that plays any game."""
