"""What the study of wild rounds counts in each game of pavilion. Figures are for one player."""

from collections.abc import Iterator, Sequence

import numpy as np

from gemsim.analysis.parts import NOBODY, Array, Part
from gemsim.analysis.samples import Key, PerGame
from gemsim.games.pavilion.layout import COLOURS, SPACES, STARS, Feature, surrounding
from gemsim.stats.estimates import Unit

KINDS = ["take", "place", "bonus", "discard"]
TAKE, PLACE, BONUS, DISCARD = range(len(KINDS))


def _moves(part: Part, *columns: str) -> list[Array]:
    return [part.column("moves", name) for name in columns]


def wild_flow(part: Part, order: Sequence[str | None]) -> Iterator[tuple[Key, PerGame]]:
    """For each round, where the tiles of its wild colour come from and where they go."""
    game, round_, tiles, wilds, points = _moves(
        part, "game_id", "round", "tiles", "wilds", "points"
    )
    kind, colour = part.names("moves", "kind", KINDS), part.names("moves", "colour", list(COLOURS))
    wild_of_round = np.array([NOBODY, *(COLOURS.index(w) if w else NOBODY for w in order)])
    wild_now, game = wild_of_round[round_], game - part.ids.start
    sign = np.select(
        [(kind == TAKE) | (kind == BONUS), (kind == PLACE) | (kind == DISCARD)], [1, -1]
    )
    for number, name in enumerate(order, 1):
        if name is None:
            continue
        wild, now = COLOURS.index(name), round_ == number
        own, extra = tiles * (colour == wild), wilds * (wild_now == wild)
        flows = {
            "carried in": sign * (own + extra) * (round_ < number),
            "drafted": (own + extra) * (now & (kind == TAKE)),
            "picked as a bonus": own * (now & (kind == BONUS)),
            "spent as wilds": extra * (now & (kind == PLACE)),
            "placed as their colour": own * (now & (kind == PLACE)),
            "discarded": own * (now & (kind == DISCARD)),
            "carried over": sign * (own + extra) * (round_ <= number),
            "points bought": points
            * (now & (kind == PLACE))
            * wilds
            / np.maximum(1, tiles + wilds),
        }
        for what, amounts in flows.items():
            totals = part.count((game,), (len(part.ids),), amounts)
            yield Key(what, name, str(number)), PerGame(totals, part.players, Unit.AMOUNT)


def _covered_in(part: Part) -> Array:
    """The round in which each space was covered, or 0: by star, space, seat and game."""
    placed = part.names("moves", "kind", KINDS) == PLACE
    game, seat, round_, tiles, wilds = (
        c[placed] for c in _moves(part, "game_id", "seat", "round", "tiles", "wilds")
    )
    # Every placement scores, so its events come in the order of its moves.
    star = part.names("events", "detail", list(STARS))[
        part.names("events", "source", ["placement"]) == 0
    ]
    rounds = np.zeros((len(STARS), SPACES, part.players, len(part.ids)), np.int8)
    rounds[star, tiles + wilds - 1, seat, game - part.ids.start] = round_
    return rounds


def finished_stars(part: Part) -> Array:
    """Whether each star was finished: by star, seat and game."""
    return np.asarray(_covered_in(part).min(axis=1) > 0)


def boards(part: Part) -> Iterator[tuple[Key, PerGame]]:
    """How often and when each star is finished, and the features surrounded."""
    rounds = _covered_in(part)
    full: Array = rounds.min(axis=1) > 0
    for star, name in enumerate(STARS):
        finished = full[star].sum(axis=0)
        yield Key("finished", "star", name), PerGame(finished, part.players, Unit.RATE)
        when = (rounds[star].max(axis=0) * full[star]).sum(axis=0)
        yield Key("round", "star", name), PerGame(when, finished, Unit.AMOUNT)
    yield Key("stars", "", ""), PerGame(full.sum(axis=(0, 1)), part.players, Unit.AMOUNT)
    yield (
        Key("tiles placed", "", ""),
        PerGame((rounds > 0).sum(axis=(0, 1, 2)), part.players, Unit.AMOUNT),
    )
    yield Key("score", "", ""), PerGame(part.scores.sum(axis=0), part.players, Unit.AMOUNT)
    for feature in Feature:
        groups = (surrounding(star, feature) for star in range(len(COLOURS)))
        count = sum(
            np.all([rounds[space] > 0 for space in group], axis=0).sum(axis=0) for group in groups
        )
        yield Key(f"{feature.name.lower()}s", "", ""), PerGame(count, part.players, Unit.AMOUNT)
