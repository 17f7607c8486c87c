"""Controls for a game's options, made from their declarations."""
