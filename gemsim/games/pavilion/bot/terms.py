"""The places of the bots' features and beliefs, which `strategy.py` describes."""

from enum import IntEnum


class Term(IntEnum):
    """The features. The first eight make up a `Gain`."""

    POINTS = 0
    STARS = 1
    NUMBERS = 2
    PILLARS = 3
    STATUES = 4
    WINDOWS = 5
    RUNS = 6
    GROUNDWORK = 7
    KEPT_TILES = 8
    STAR_TILES = 9
    NEXT_WILDS = 10
    TILES = 11
    SPARE_TILES = 12
    WILDS = 13
    EARLY_TILES = 14
    TOKEN = 15
    TOKEN_PENALTY = 16
    RIVAL_TOKEN = 17
    FOLLOW_UP = 18
    REPLY = 19
    LATER_REPLIES = 20


class Held(IntEnum):
    """The beliefs. Only `expert` reads those from STARTING on."""

    WILD_SHORTAGE = 0
    CENTRE_WORTHWHILE = 1
    CENTRE_APPEAL = 2
    CENTRE_REACH = 3
    STAR_REACH = 4
    STAR_LAST_PUSH = 5
    BONUS_REACH = 6
    LAST_STAR = 7
    SPACE_REACH = 8
    NUMBER_DOUBT = 9
    BONUS_TILE = 10
    LAST_BONUS_TILE = 11
    STARTING = 12
    ROOM_TO_KEEP = 13
    EXTRA_TILE = 14
    TILE_PAID = 15
    INSTINCT = 16
    LAST_INSTINCT = 17
    PLACING_INSTINCT = 18
    PICKING_INSTINCT = 19
    CLOSE_CALL = 20


TERMS, BELIEFS = len(Term), len(Held)

# What some placements gain.
Gain = tuple[float, float, float, float, float, float, float, float]
