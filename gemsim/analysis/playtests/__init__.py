"""Games that people played, beside the games that bots play."""
