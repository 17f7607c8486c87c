"""Counting things by kind, where only the games can tell which kinds there are."""

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from gemsim.analysis.parts import NOBODY, Array, Part

LOST = "_lost"


class Occurrences(NamedTuple):
    """What happened in the games of one part.

    Attributes:
        names: The kinds that happened.
        kinds: Each occurrence's place in `names`.
        games: Each occurrence's game, counted from the part's first.
        players: Among how many a game's occurrences are shared.
        possible: The kinds that a name stands for, whether or not they happened.
    """

    names: list[str]
    kinds: Array
    games: Array
    players: int = 1
    possible: Mapping[str, Sequence[str]] = MappingProxyType({})

    def per_game(self, name: str, games: int) -> Array:
        """How often one kind happened in each game."""
        is_named = np.array([found == name for found in self.names], bool)
        return np.bincount(self.games[is_named[self.kinds]], minlength=games) / self.players


def trophies_lost(part: Part) -> Array:
    """Whether each event is the loss of a trophy, such as a figurine, to another player."""
    trophies = list(part.built_in.trophies) if part.built_in else []
    source = part.names("events", "source", trophies)
    is_lost = source != NOBODY
    if is_lost.any():
        detail = part.names("events", "detail", part.labels("events", "detail"))
        game, ply, seat = (part.column("events", name) for name in ("game_id", "ply", "seat"))
        is_lost &= np.append(seat[1:] != seat[:-1], False)
        for same in (game, ply, source, detail):
            is_lost[:-1] &= same[1:] == same[:-1]
    return np.asarray(is_lost)


def score_events(part: Part) -> Occurrences:
    """Score events, each named `source.detail`, or `source` if it has no detail.

    Losing a trophy is not winning one, so its source is such as `figurine_lost`.
    """
    logged, details = part.labels("events", "source"), part.labels("events", "detail")
    sources = [*logged, *(f"{source}{LOST}" for source in logged)]
    suffixes = ["", *(f".{detail}" for detail in details)]
    pairs = part.names("events", "source", logged) + trophies_lost(part) * len(logged)
    pairs *= len(suffixes)
    pairs += part.names("events", "detail", details) + 1
    found, kinds = np.unique(pairs, return_inverse=True)
    names = [sources[pair // len(suffixes)] + suffixes[pair % len(suffixes)] for pair in found]
    games = part.column("events", "game_id") - part.ids.start
    known = [*part.sources, *part.house_sources]
    known += [f"{source}{LOST}" for source in part.built_in.trophies] if part.built_in else []
    possible = {s + suffix: [s + suffix] for s in known for suffix in suffixes}
    for source, declared in part.built_in.details_of.items() if part.built_in else ():
        possible[source] = [f"{source}.{detail}" for detail in declared]
        possible |= {name: [name] for name in possible[source]}
    return Occurrences(names, kinds, games, part.players, possible)


def endings(part: Part) -> Occurrences:
    """How each game ended: the reason that its rules gave, or else its outcome."""
    reasons = part.labels("games", "ending") if part.has_column("games", "ending") else []
    names = [*reasons, *part.labels("games", "outcome")]
    codes = part.names("games", "outcome", names)
    if reasons:
        given = part.names("games", "ending", names)
        codes = np.where(given >= 0, given, codes)
    found, kinds = np.unique(codes, return_inverse=True)
    return Occurrences([names[code] for code in found], kinds, np.arange(len(part.ids)))


def in_reading_order(names: Collection[str]) -> list[str]:
    """Kinds in the order of the alphabet, with `die.2` before `die.10`."""
    return sorted(
        names,
        key=lambda name: [
            (not word.isdecimal(), int(word) if word.isdecimal() else 0, word)
            for word in name.split(".")
        ],
    )
