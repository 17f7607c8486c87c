"""Widgets for notebooks: play a game, replay one from a run, and explore changes of rule."""

from gemsim.widgets.exploring import explore
from gemsim.widgets.playing import play
from gemsim.widgets.replaying import replay

__all__ = ["explore", "play", "replay"]
