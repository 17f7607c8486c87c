"""A bot as compiled code sees it, and what it makes of the legal moves."""

from typing import Annotated, Any

from gemsim.compiled.records import Ints, Record
from gemsim.compiled.state import MAX_CHOICES
from gemsim.compiled.streams import StreamOwner

MAX_FEATURES = 32
MAX_BELIEFS = 24
SLOTS = 512


class Memory(Record):
    """Results that features keep from move to move, each with a mark of all that decides it."""

    marks: Annotated[Any, "u8", (SLOTS,)]
    values: Annotated[Any, "f8", (SLOTS,)]
    details: Annotated[Ints, "i4", (SLOTS,)]


class BotSettings(StreamOwner):
    """A bot's settings, and its random stream."""

    address: Annotated[int, "i8"]  # Of `choose(view, rules, moves, bot)`, or one of those below.
    appraiser: Annotated[int, "i8"]  # The address of `appraise`, for a bot that weighs features.
    ignores_order: bool  # It only counts the hidden cards, so they need no shuffling.
    halted: bool  # Set from another thread: return at once, with any move.
    feature_count: int
    weights: Annotated[Any, "f8", (MAX_FEATURES,)]
    beliefs: Annotated[Any, "f8", (MAX_BELIEFS,)]  # In the order of `Strategy.beliefs`.
    # What the bot supposes that its rivals hold, if it tells them apart from itself.
    usual_weights: Annotated[Any, "f8", (MAX_FEATURES,)]
    usual_beliefs: Annotated[Any, "f8", (MAX_BELIEFS,)]
    noise: float
    effort: int  # How far features may plan: HASTY, NORMAL, or at the root of a search its budget.
    iterations: int
    candidates: int
    horizon_moves: int
    horizon_rounds: int
    trust: float
    memory: Memory  # It holds for these weights, and for one set of rules and number of seats.


IN_PYTHON = 0  # The loop pauses for this bot's move.
AT_RANDOM = -1  # Any move will do, so no view is made and no bot is called.

HASTY = 0  # Inside a search's play-outs.
NORMAL = 1
TIE = 1e-9  # Values this close are equal but for rounding.


class Appraisal(Record):
    """For each legal move: its features, their weighted sum, and whether it may be chosen."""

    features: Annotated[Any, "f4", (MAX_CHOICES, MAX_FEATURES)]
    values: Annotated[Any, "f8", (MAX_CHOICES,)]
    allowed: Annotated[Ints, "i1", (MAX_CHOICES,)]
