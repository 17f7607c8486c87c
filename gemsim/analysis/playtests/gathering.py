"""From the sheets and saved games that a user names to one list of games."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from gemsim.analysis.playtests.records import Record, Seat
from gemsim.analysis.playtests.score_sheets import Sheet, read_sheet
from gemsim.bots.base import MAX_NAME
from gemsim.bots.lineup import bot_names
from gemsim.core.ruleset import Ruleset
from gemsim.errors import GemsimError, warn
from gemsim.play.game import Game
from gemsim.play.saved import HUMAN, load_game
from gemsim.support.checks import one_or_several
from gemsim.support.entries import Entry
from gemsim.support.files import PathLike, as_path, is_gemsims, listed_in, read_json
from gemsim.support.text import did_you_mean, shown

Source = PathLike | pd.DataFrame | Game

MOST_GAMES = 2_000
MOST_GROUPS = 6
OTHERS = "others"


def gather(source: Any, ruleset: Ruleset, sources: Sequence[str], groups: Any) -> Sheet:
    """Every finished game, with each person's group."""
    sheets = [sheet for item in one_or_several(source) for sheet in _read(item, ruleset, sources)]
    records = [record for sheet in sheets for record in sheet.records]
    if not records:
        raise GemsimError("There is no finished game that a person played among these playtests.")
    if len(records) > MOST_GAMES:
        raise GemsimError(f"These are {len(records):,} games, and the limit is {MOST_GAMES:,}.")
    unread = dict.fromkeys(heading for sheet in sheets for heading in sheet.unread)
    return Sheet(_grouped(records, groups), list(unread))


def _read(item: object, ruleset: Ruleset, sources: Sequence[str]) -> Iterator[Sheet]:
    is_solitaire = ruleset.spec.players[-1] == 1
    if isinstance(item, pd.DataFrame):
        yield read_sheet(item, sources, solitaire=is_solitaire)
    elif isinstance(item, Game):
        yield _of_game(repr(item), "a game", item, [HUMAN] * len(item.scores), ruleset)
    elif not isinstance(item, str | os.PathLike):
        raise GemsimError(
            "Playtests are a CSV or XLSX file, a DataFrame, a saved game, a folder of saved games, "
            f"or a list of those, not {shown(item)}."
        )
    elif os.path.isdir(path := as_path("source", item)):
        files = (file for file in sorted(listed_in(path)) if file.suffix.lower() == ".json")
        yield from (_of_file(file, ruleset) for file in files if is_gemsims(file, "saved game"))
    elif path.suffix.lower() == ".json":
        yield _of_file(path, ruleset)
    else:
        yield read_sheet(path, sources, solitaire=is_solitaire)


def _of_file(path: Path, ruleset: Ruleset) -> Sheet:
    game = load_game(path)
    players, saved = len(game.scores), Entry(read_json(path), owner=f"saved game {path}")
    names = [seat.text() for seat in saved.get("seats", [HUMAN] * players).items(players, players)]
    return _of_game(str(path), path.stem, game, names, ruleset)


def _of_game(place: str, label: str, game: Game, names: list[str], ruleset: Ruleset) -> Sheet:
    if game.name != ruleset.spec.name:
        raise GemsimError(f"{place} is a game of {game.name}, not of {ruleset.spec.name}.")
    unknown = [name for name in names if name not in (HUMAN, *bot_names(ruleset))]
    reasons = {
        "it is not finished": not game.is_over,
        "it began at a position": game.ply != len(game.history),
        "no person played in it": HUMAN not in names,
        f"gemsim does not have its bot {shown(next(iter(unknown), ''))}": bool(unknown),
    }
    for reason in (reason for reason, holds in reasons.items() if holds):
        warn(f"{place} is left out, because {reason}.")
        return Sheet([], [])
    sources = dict.fromkeys([*ruleset.sources, *(event.source for event in game.events)], 0)
    points = [dict(sources) for _ in names]
    for event in game.events:
        points[event.seat][event.source] += event.points
    seats = [
        Seat(score, points=own, bot=None if name == HUMAN else name)
        for score, own, name in zip(game.scores, points, names, strict=True)
    ]
    return Sheet([Record(place, label, seats, saved=game.copy())], [])


def _grouped(records: list[Record], groups: Any) -> list[Record]:
    """A player keeps the group of their other rows. Capitals make no other group."""
    if not isinstance(groups, Mapping | None):
        raise GemsimError(f"groups must map players' names to groups, not {shown(groups)}.")
    people = [seat for record in records for seat in record.seats if seat.bot is None]
    players = {seat.player.casefold(): seat.player for seat in people if seat.player}
    given = {str(name).casefold(): str(group).strip() for name, group in (groups or {}).items()}
    for name in given.keys() - players.keys():
        hint = did_you_mean(name, players.values())
        raise GemsimError(f"groups names {shown(name)}, who is on no sheet.{hint}")
    usual = {seat.player.casefold(): seat.group for seat in people if seat.player and seat.group}
    if not given and not any(seat.group for seat in people):
        return records
    spellings: dict[str, str] = {}

    def placed(seat: Seat, place: str) -> Seat:
        name = seat.player.casefold()
        group = given.get(name) or seat.group or usual.get(name, OTHERS)
        if len(group) > MAX_NAME:
            raise GemsimError(f"{place}: a group's name has at most {MAX_NAME} characters.")
        group = spellings.setdefault(group.casefold(), group)
        if len(spellings) > MOST_GROUPS:
            raise GemsimError(
                f"{place}: {shown(group)} passes the limit of {MOST_GROUPS} groups. A group is a "
                "kind of player, such as 'child'. Join some, or rename the column."
            )
        return replace(seat, group=group)

    return [
        replace(record, seats=[s if s.bot else placed(s, record.place) for s in record.seats])
        for record in records
    ]
