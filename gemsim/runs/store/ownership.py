"""Telling a run's own parts from those of another."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from gemsim.runs.schedule import Games
from gemsim.runs.store.manifest import Manifest

# The columns that `misfit` compares.
TELLING = {
    "games": ["deal_seed", "rotation", "repeat", "moves"],
    "seats": ["game_id", "bot", "score"],
    "moves": ["game_id"],
    "events": ["game_id", "points"],
}

_DECIDING = ("game", "players", "bots", "seed", "rules", "rotate", "repeats")


def mark_of(manifest: Manifest) -> str:
    """A hash of all that decides a run's rows. Equal calls share it, and growing keeps it.

    A run that was stored without a mark gets this one on the parts that it gains, so the recipe
    can never change.
    """
    deciding = [manifest["settings"][key] for key in _DECIDING]
    deciding += [manifest.get(key) for key in ("bots", "rules_version", "code", "played_under")]
    if "start" in manifest["settings"]:
        deciding.append(manifest["settings"]["start"])
    return hashlib.sha256(json.dumps(deciding, sort_keys=True).encode()).hexdigest()[:16]


def misfit(tables: Mapping[str, Any], games: Games, bot_names: list[str]) -> str | None:
    """The first of a part's tables that disagrees with the schedule, or with another of them."""
    for table, found in tables.items():
        if not set(TELLING[table]) <= set(found.column_names):
            return table

    def column(table: str, name: str) -> np.ndarray:
        return np.asarray(tables[table][name].to_numpy())

    def by_game(table: str, weights: str | None = None) -> np.ndarray:
        count = len(games.game_id)
        places = (column(table, "game_id") - games.game_id[0]).clip(0, count)
        return np.bincount(places, column(table, weights) if weights else None, count)

    pairs = []
    if "games" in tables:
        scheduled = ("deal_seed", "rotation", "repeat")
        pairs += [("games", column("games", name), getattr(games, name)) for name in scheduled]
    if "seats" in tables:
        pairs.append(("seats", column("seats", "bot"), np.take(bot_names, games.bots.ravel())))
    if {"moves", "games"} <= tables.keys():
        pairs.append(("moves", by_game("moves"), column("games", "moves")))
    if {"events", "seats"} <= tables.keys():
        pairs.append(("events", by_game("events", "points"), by_game("seats", "score")))
    return next((table for table, a, b in pairs if not np.array_equal(a, b)), None)
