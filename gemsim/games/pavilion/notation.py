"""Moves and positions of pavilion, as text."""

from collections import Counter
from typing import Any

from gemsim.compiled.default_board import seat_name, unseen
from gemsim.compiled.records import Ints
from gemsim.compiled.spec import Notation
from gemsim.core.status import NOTHING, Outcome
from gemsim.games.pavilion.layout import CENTRE, COLOURS, SPACES, STARS
from gemsim.games.pavilion.options import MAX_TILES, PavilionOptions
from gemsim.games.pavilion.rules import cover
from gemsim.games.pavilion.state import MIDDLE, Kind, Phase, State, decode, factory_count, total
from gemsim.support.entries import Entry, impossible

PHASES = tuple(phase.name.lower() for phase in Phase)


def _describe(move: int, _options: PavilionOptions) -> tuple[str, dict[str, Any]]:
    kind, number, where, space, wilds = decode(move)
    colour = COLOURS[number]
    if kind == Kind.TAKE:
        source = "middle" if where == MIDDLE else where
        return f"take {colour} from {source}", {"colour": colour, "source": source}
    if kind == Kind.PLACE:
        fields = {"colour": colour, "star": STARS[where], "space": space + 1, "wilds": wilds}
        return "place {colour} on {star} {space} wilds {wilds}".format(**fields), fields
    if kind == Kind.PASS:
        return "pass", {}
    return f"{Kind(kind).name.lower()} {colour}", {"colour": colour}


def _tiles(counts: Ints) -> list[str]:
    return [name for name, count in zip(COLOURS, counts, strict=False) for _ in range(count)]


def _factories(s: State, _options: PavilionOptions) -> list[list[str]]:
    return [_tiles(s.offers[place + 1]) for place in range(factory_count(s.players))]


def _players(s: State, _options: PavilionOptions) -> list[dict[str, Any]]:
    return [
        {
            "hand": _tiles(s.hands[seat]),
            "passed": bool(s.passed[seat]),
            "stars": {
                name: [None if tile == NOTHING else COLOURS[tile] for tile in s.boards[seat][star]]
                for star, name in enumerate(STARS)
            },
        }
        for seat in range(s.players)
    ]


def components(s: State, _options: PavilionOptions) -> dict[str, int]:
    """The tiles of each colour."""
    single = Counter(s.bag[: s.bag_size])
    groups = [s.tower, s.supply, *(s.offers[at] for at in range(factory_count(s.players) + 1))]
    for seat in range(s.players):
        groups.append(s.hands[seat])
        for star in range(len(STARS)):
            single.update(s.boards[seat][star])
    return {
        name: single[colour] + sum(group[colour] for group in groups)
        for colour, name in enumerate(COLOURS)
    }


def _load_tiles(entry: Entry, group: Ints, most: int = MAX_TILES) -> int:
    tiles = entry.indexes_in(COLOURS, most)
    for colour in tiles:
        group[colour] += 1
    return len(tiles)


def _load(position: Entry, s: State, options: PavilionOptions) -> None:
    s.round = position["round"].whole(1, len(options.wild_order))
    s.phase = position["phase"].index_in(PHASES)
    s.starter = position["starter"].whole(0, s.players - 1)
    token = position["token"]
    s.token = NOTHING if token.value is None else token.whole(0, s.players - 1)
    factories = factory_count(s.players)
    for place, entry in enumerate(position["factories"].items(factories, factories), 1):
        s.on_offer += _load_tiles(entry, s.offers[place], options.tiles_per_factory)
    s.on_offer += _load_tiles(position["middle"], s.offers[MIDDLE])
    _load_tiles(position["tower"], s.tower)
    supplied = _load_tiles(position["supply"], s.supply, options.supply_size)
    if supplied and options.surround_reward == "points":
        raise impossible("it has a supply, but rewards are paid in points")
    s.owed = position["owed"].whole(0, supplied)
    bag = position["bag"].indexes_in(COLOURS, MAX_TILES)
    s.bag_size = len(bag)
    s.bag[: len(bag)] = bag[::-1]
    for seat, player in enumerate(position["players"].items(s.players, s.players)):
        _load_player(player.only(("hand", "passed", "stars")), seat, s)

    for colour, count in components(s, options).items():
        if count > options.tiles_per_colour:
            raise impossible(
                f"it has {count} {colour} tiles, and the box has {options.tiles_per_colour}"
            )
    if min(s.scores[: s.players]) < options.score_floor:
        raise impossible(f"a score is below the floor of {options.score_floor}")
    _check_turn(s, options)


def _load_player(player: Entry, seat: int, s: State) -> None:
    _load_tiles(player["hand"], s.hands[seat])
    s.passed[seat] = player["passed"].flag()
    stars = player["stars"].only(STARS)
    for star, name in enumerate(STARS):
        s.boards[seat][star][:] = [NOTHING] * SPACES
        for space, entry in enumerate(stars.get(name, [None] * SPACES).items(SPACES, SPACES)):
            if entry.value is None:
                continue
            colour = entry.index_in(COLOURS)
            if star == CENTRE and s.in_centre[seat][colour]:
                raise impossible(f"seat {seat} has {COLOURS[colour]} twice on the centre star")
            if star not in (CENTRE, colour):
                raise impossible(f"seat {seat} has a {COLOURS[colour]} tile on the {name} star")
            cover(s, seat, star, space, colour)


def _check_turn(s: State, options: PavilionOptions) -> None:
    """The phase, the tiles on offer and who has passed must tell one story."""
    passed = list(s.passed[: s.players])
    over_limit = [
        seat
        for seat in range(s.players)
        if passed[seat] and total(s.hands[seat]) > options.keep_tiles
    ]
    if (s.phase == Phase.DRAFT) != (s.on_offer > 0):
        raise impossible("the phase is 'draft' exactly while tiles lie on a factory or the middle")
    if s.phase == Phase.DRAFT and any(passed):
        raise impossible("nobody has passed during the draft")
    if (s.phase == Phase.BONUS) != (s.owed > 0):
        raise impossible("the phase is 'bonus' exactly while tiles are owed")
    if over_limit != ([s.to_move] if s.phase == Phase.DISCARD else []):
        raise impossible(
            f"a player who has passed holds more than {options.keep_tiles} tiles exactly while "
            "they are to move in the phase 'discard'"
        )
    if s.outcome == Outcome.PLAYING and s.phase != Phase.DISCARD and passed[s.to_move]:
        raise impossible(f"seat {s.to_move} is to move, but has passed")
    if s.outcome == Outcome.FINISHED and (s.round < len(options.wild_order) or not all(passed)):
        raise impossible("to_move is null before everyone has passed in the last round")


NOTATION = Notation(
    describe=_describe,
    move_fields=("colour", "source", "star", "space", "wilds"),
    forms={
        "take red from 3": r"take \w+ from (\d+|middle)",
        "place red on centre 4 wilds 2": r"place \w+ on \w+ \d+ wilds \d+",
        "bonus green": r"bonus \w+",
        "pass": "pass",
        "discard red": r"discard \w+",
    },
    fields={
        "phase": lambda s, _: PHASES[s.phase],
        "starter": lambda s, _: s.starter,
        "token": lambda s, _: None if s.token == NOTHING else s.token,
        "owed": lambda s, _: s.owed,
        "factories": _factories,
        "middle": lambda s, _: _tiles(s.offers[MIDDLE]),
        "bag": lambda s, _: [COLOURS[tile] for tile in s.bag[: s.bag_size][::-1]],
        "tower": lambda s, _: _tiles(s.tower),
        "supply": lambda s, _: _tiles(s.supply),
        "players": _players,
    },
    load=_load,
    wordings={"bag": unseen, "starter": seat_name, "token": seat_name},
    derived={"wild": lambda s, options: options.wild_order[s.round - 1]},
)
