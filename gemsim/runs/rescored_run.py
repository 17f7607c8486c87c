"""Putting a run's logged moves through the rules again, with other point values."""

import uuid
from dataclasses import replace
from typing import Any

import numpy as np

from gemsim.bots.lineup import Lineup
from gemsim.bots.uniform import Random
from gemsim.core.options import all_values, changed
from gemsim.core.registry import ruleset_of
from gemsim.core.ruleset import Ruleset
from gemsim.core.seat_rules import SeatRules
from gemsim.errors import GemsimError
from gemsim.play.saved import version_note
from gemsim.runs.batch import follow
from gemsim.runs.job import Job
from gemsim.runs.played import OffScript, Played
from gemsim.runs.run import Run, parts_of, require_table, store_of
from gemsim.runs.start import start_in
from gemsim.runs.store.store import Store, temporary_store
from gemsim.runs.store.tables import encode


def rescored(run: Run, rules: Any, bar: Any) -> Run:
    """A temporary run with the same moves as `run`, scored under `rules`."""
    source, settings = store_of(run), run.settings
    old = ruleset_of(settings["game"], rules=settings["rules"])
    new = old.with_rules(rules)
    _check(run, old, new)
    names = source.bot_names
    seats = source.schedule.seats
    lineup = Lineup((Random(),) * len(names), tuple(names), seats)  # No bot is ever asked.
    job = Job(new, settings["preset"], lineup, source.schedule, settings["games"], True)
    job = replace(job, start=start_in(settings))
    job.prepare()
    manifest = source.manifest | {
        "id": uuid.uuid4().hex,
        "settings": settings | {"rules": new.options.to_dict()},
        "played_under": source.played_under,
    }
    with temporary_store(manifest) as store:
        for part in parts_of(run):
            store.write(part, encode(job, _follow(job, source, part)))
            bar.update(len(part))
    return Run(store)


def _check(run: Run, old: Ruleset, new: Ruleset) -> None:
    require_table(run, "moves")
    note = version_note(store_of(run).manifest["rules_version"], old.spec)
    if note:
        raise GemsimError(f"This run cannot be rescored.{note}")
    head_starts = {SeatRules.of(ruleset.options).head_start for ruleset in (old, new)}
    if store_of(run).start and len(head_starts) > 1:
        raise GemsimError(
            "A head start is given at the set-up, and these games start from a position. Edit the "
            "position's 'scores', and simulate again."
        )
    before, after, allowed = all_values(old.options), all_values(new.options), old.options.scoring()
    for name in before:
        cells = [cell for cell, *_ in changed({name: before[name]}, after)]
        is_sheet = isinstance(before[name], list) and all(type(row) is dict for row in before[name])
        changes_deck = is_sheet and any(cell == name or cell.endswith(".count") for cell in cells)
        if cells and (name not in allowed or changes_deck):
            raise GemsimError(
                f"{name} changes how the game is played, so logged games cannot be rescored under "
                f"it. Simulate again, or sweep it. Here rescoring takes: {', '.join(allowed)}."
            )


def _follow(job: Job, source: Store, part: range) -> Played:
    logged = source.read("moves", part, ["move"])["move"].unify_dictionaries().combine_chunks()
    try:
        played = follow(job, part, logged.dictionary.to_pylist(), logged.indices.to_numpy())
    except OffScript as error:
        raise _departs(error.args[0]) from None
    lengths = source.read("games", part, ["moves"])["moves"].to_numpy()
    for at in np.flatnonzero(played.lengths != lengths)[:1]:
        raise _departs(part[at])
    return played


def _departs(game_id: int) -> GemsimError:
    return GemsimError(f"Game {game_id} does not follow its logged moves under these values.")
