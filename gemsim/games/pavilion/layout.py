"""The player board: its stars, and the pillars, statues and windows between their spaces."""

from enum import IntEnum

import numpy as np

from gemsim.core.status import NOTHING

COLOURS = ("orange", "red", "blue", "yellow", "green", "purple")  # Clockwise, as their stars lie.
STARS = (*COLOURS, "centre")
COLOUR_COUNT = len(COLOURS)
STAR_COUNT = len(STARS)
CENTRE = STARS.index("centre")
SPACES = 6  # In a star. Space 0 here is the board's number 1.
PATTERNS = 2**SPACES  # A pattern is a set of a star's spaces, as in `compiled.sets`.
FULL = PATTERNS - 1


class Feature(IntEnum):
    """What a group of spaces can surround. Each outer star has one of each."""

    PILLAR = 0
    STATUE = 1
    WINDOW = 2


FEATURE_KINDS = len(Feature)
FEATURE_COUNT = COLOUR_COUNT * FEATURE_KINDS


def surrounding(star: int, feature: int) -> list[tuple[int, int]]:
    """The (star, space) pairs round one of an outer star's features."""
    if feature == Feature.PILLAR:
        return [(star, 1), (star, 2), (CENTRE, (star - 1) % SPACES), (CENTRE, star)]
    if feature == Feature.STATUE:
        clockwise = (star + 1) % COLOUR_COUNT
        return [(star, 0), (star, 1), (clockwise, 2), (clockwise, 3)]
    return [(star, 4), (star, 5)]


_GROUPS = [surrounding(*divmod(number, FEATURE_KINDS)) for number in range(FEATURE_COUNT)]


def _beside(star: int, space: int) -> list[int]:
    numbers = [number for number, group in enumerate(_GROUPS) if (star, space) in group]
    return [*numbers, NOTHING][:2]


# Feature n is of kind n % 3 and belongs to star n // 3, which is also the order in which they pay.
FEATURE_SIZE = np.array([len(group) for group in _GROUPS], np.int8)
FEATURES_BESIDE = np.array(
    [[_beside(star, space) for space in range(SPACES)] for star in range(STAR_COUNT)], np.int8
)


def _run_length(pattern: int, space: int) -> int:
    ring = f"{pattern:0{SPACES}b}"[::-1]
    ahead, *behind = (ring[space + 1 :] + ring[:space]).split("0")
    return 1 + len(ahead) + (len(behind[-1]) if behind else 0)


# By pattern and space: the length of the unbroken run through that space, once it is covered.
RUN_LENGTH = np.array(
    [[_run_length(pattern, space) for space in range(SPACES)] for pattern in range(PATTERNS)],
    np.int8,
)
