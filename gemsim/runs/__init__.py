"""Runs: playing many games, storing them as Parquet, and replaying them."""
