"""Checkers for games and bots."""

from gemsim.testing.games import check_game

__all__ = ["check_game"]
