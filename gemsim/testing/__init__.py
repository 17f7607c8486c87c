"""Checkers for games and bots."""

from gemsim.testing.bots import check_bot
from gemsim.testing.games import check_game

__all__ = ["check_bot", "check_game"]
