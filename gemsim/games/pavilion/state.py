"""Pavilion's table, rule values and move codes."""

from enum import IntEnum
from typing import Annotated

from gemsim.compiled.records import Cube, Grid, Ints
from gemsim.compiled.state import (
    BaseRules,
    BaseState,
    limit_handicap,
)
from gemsim.games.pavilion.layout import (
    COLOUR_COUNT,
    COLOURS,
    FEATURE_COUNT,
    FEATURE_KINDS,
    SPACES,
    STAR_COUNT,
    STARS,
)
from gemsim.games.pavilion.options import MAX_PLAYERS, MAX_ROUNDS, MAX_TILES, PavilionOptions

MIDDLE = 0  # Among the places to draft from. The factories follow, from 1.
MAX_PLACES = 2 * MAX_PLAYERS + 2
NO_WILD = COLOUR_COUNT  # Tiles are counted by colour, with a last count that stays 0.
COUNTS = COLOUR_COUNT + 1


class Phase(IntEnum):
    """What the mover is doing."""

    DRAFT = 0
    PLACE = 1
    BONUS = 2
    DISCARD = 3


class Kind(IntEnum):
    """The kinds of move."""

    TAKE = 0
    PLACE = 1
    BONUS = 2
    PASS = 3
    DISCARD = 4


class Source(IntEnum):
    """Where points come from. The three features are in the order of `layout.Feature`."""

    START = 0
    PLACEMENT = 1
    PILLAR = 2
    STATUE = 3
    WINDOW = 4
    FIRST_PLAYER = 5
    DISCARD = 6
    STAR_BONUS = 7
    NUMBER_BONUS = 8
    LEFTOVER = 9


class Note(IntEnum):
    """The game's columns in the move log."""

    COLOUR = 0
    TILES = 1
    WILDS = 2


class Rules(BaseRules):
    """The options as numbers."""

    rounds: int
    wild_order: Annotated[Ints, "i1", (MAX_ROUNDS,)]
    tile_rewards: bool
    reward: Annotated[Ints, "i4", (FEATURE_KINDS,)]
    star_bonus: Annotated[Ints, "i4", (STAR_COUNT,)]
    number_bonus: Annotated[Ints, "i4", (SPACES,)]
    start_score: int
    score_floor: int
    first_player_penalty: int
    keep_tiles: int
    discard_penalty: int
    tiles_per_colour: int
    tiles_per_factory: int
    supply_size: int


class State(BaseState):
    """The table. The bag is drawn from its end; all other tiles are counts by colour."""

    phase: int
    starter: int
    token: int
    owed: int
    bag_size: int
    on_offer: int  # Tiles on the factories and in the middle.
    offers: Annotated[Grid, "i2", (MAX_PLACES, COUNTS)]
    tower: Annotated[Ints, "i2", (COUNTS,)]
    supply: Annotated[Ints, "i2", (COUNTS,)]
    hands: Annotated[Grid, "i2", (MAX_PLAYERS, COUNTS)]
    passed: Annotated[Ints, "i1", (MAX_PLAYERS,)]
    boards: Annotated[Cube, "i1", (MAX_PLAYERS, STAR_COUNT, SPACES)]  # A colour, or NOTHING.
    covered: Annotated[Grid, "u1", (MAX_PLAYERS, STAR_COUNT)]  # The set of spaces with a tile.
    in_centre: Annotated[Grid, "i1", (MAX_PLAYERS, COLOUR_COUNT)]
    surrounded: Annotated[Grid, "i1", (MAX_PLAYERS, FEATURE_COUNT)]  # Filled spaces round each.
    bag: Annotated[Ints, "i1", (MAX_TILES,)]


def pack(options: PavilionOptions, r: Rules) -> None:
    """Write the options to `r`."""
    r.rounds = len(options.wild_order)
    r.wild_order[: r.rounds] = [COLOURS.index(w) if w else NO_WILD for w in options.wild_order]
    r.tile_rewards = options.surround_reward == "tiles"
    r.reward[:] = [options.pillar, options.statue, options.window]
    r.star_bonus[:] = [options.star_bonus[star] for star in STARS]
    r.number_bonus[:] = options.number_bonus
    r.start_score = options.start_score
    r.score_floor = options.score_floor
    limit_handicap(r, options.start_score - options.score_floor)
    r.first_player_penalty = options.first_player_penalty
    r.keep_tiles = options.keep_tiles
    r.discard_penalty = options.discard_penalty
    r.tiles_per_colour = options.tiles_per_colour
    r.tiles_per_factory = options.tiles_per_factory
    r.supply_size = options.supply_size if r.tile_rewards else 0


def encode(kind: int, colour: int, where: int, space: int, wilds: int) -> int:
    """A move's code. `where` is the place drafted from, or the star placed on."""
    return kind << 13 | colour << 10 | where << 6 | space << 3 | wilds


def decode(move: int) -> tuple[int, int, int, int, int]:
    """The reverse of `encode`."""
    return move >> 13, move >> 10 & 7, move >> 6 & 15, move >> 3 & 7, move & 7


def factory_count(players: int) -> int:
    """5, 7 or 9."""
    return 2 * players + 1


def wild_colour(s: State, r: Rules) -> int:
    """This round's wild colour, or NO_WILD."""
    return r.wild_order[s.round - 1]


def total(counts: Ints) -> int:
    """The tiles in a group."""
    tiles = 0
    for colour in range(COLOUR_COUNT):
        tiles += counts[colour]
    return tiles
