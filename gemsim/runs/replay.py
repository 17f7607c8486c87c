"""Rebuilding one game of a run."""

from dataclasses import replace
from typing import Any

from gemsim.bots.lineup import BUILT_IN, Lineup
from gemsim.core.events import MoveColumn
from gemsim.core.registry import ruleset_of
from gemsim.errors import GemsimError
from gemsim.play.base import state_in
from gemsim.play.game import Game
from gemsim.play.saved import version_note
from gemsim.runs.batch import play
from gemsim.runs.bot_errors import bot_failures
from gemsim.runs.job import Job
from gemsim.runs.start import dealt, start_in
from gemsim.runs.store.manifest import changed_bot
from gemsim.runs.store.store import Store
from gemsim.runs.store.weights import adopt_weights


def replay(store: Store, part: range, game_id: int, lineup: Lineup | None, bots: Any) -> Game:
    """The finished game, from its logged moves or else by playing it again, checked throughout."""
    settings = store.settings
    ruleset = ruleset_of(settings["game"], rules=settings["rules"])
    note = version_note(store.manifest["rules_version"], ruleset.spec)

    def rows(table: str, *columns: str) -> list[dict[str, Any]]:
        found = store.read(table, part, ["game_id", *columns])
        ids = found["game_id"].combine_chunks().to_numpy()
        first, stop = ids.searchsorted([game_id, game_id + 1])
        return found.slice(first, stop - first).to_pylist()  # type: ignore[no-any-return]

    def departs(how: str) -> GemsimError:
        return GemsimError(f"Game {game_id} departs from its record {how}{note}")

    found = rows("games", "deal_seed", "moves", "outcome")
    if not found:
        raise GemsimError(f"Game {game_id} is missing from {store.file('games', part)}.")
    record = found[0]
    players = ruleset.check_players(settings["players"])
    game = dealt(ruleset, players, start_in(settings), record["deal_seed"])
    if settings["log_moves"]:
        for ply, row in enumerate(rows("moves", "seat", "move", "score"), game.ply):
            if game.to_move not in (row["seat"], None):
                raise departs(f"at ply {ply}: seat {game.to_move} is to move, not {row['seat']}.")
            try:
                game.play(row["move"])
            except GemsimError as error:
                raise departs(f"at ply {ply}: {error}") from None
            is_resolved = not ruleset.unresolved_moves(state_in(game))
            if is_resolved and (score := game.scores[row["seat"]]) != row["score"]:
                raise departs(f"at ply {ply}: {row['move']!r} gives {score}, not {row['score']}.")
    else:
        job = stored_job(store, lineup if bots is None else None, bots)
        if change := changed_bot(store.manifest, job):
            raise GemsimError(
                f"Game {game_id} cannot be shown: its moves were not logged, and {change}. The "
                "run's tables and figures still hold. Simulate again to get games to look at."
            )
        with bot_failures(job, None):
            played = play(replace(job, log_moves=True), range(game_id, game_id + 1))
        for code in played.moves[MoveColumn.CODE].tolist():
            game.play(str(played.move_of(code)))
        note += " Its moves were not logged, so a bot that has changed is the likely cause."

    scores = [row["score"] for row in rows("seats", "score")]
    moves = len(game.history)
    if (game.scores, moves, game.outcome) != (scores, record["moves"], record["outcome"]):
        raise departs(
            f"at the end: scores {game.scores} after {moves} moves ({game.outcome}), "
            f"not {scores} after {record['moves']} ({record['outcome']})."
        )
    return game


def stored_job(store: Store, lineup: Lineup | None, bots: Any = None) -> Job:
    """The job that made a run. Python bots are not stored, so they must be in hand or given."""
    if lineup is not None:
        bots = [lineup.bots[at] for at in lineup.seats]
    elif bots is None:
        missing = [bot["name"] for bot in store.manifest["bots"] if bot["kind"] not in BUILT_IN]
        if missing:
            raise GemsimError(
                f"This run logged no moves, and its bots are missing: {', '.join(missing)}. "
                "Pass them as they were given to simulate: run.replay(17, bots=[...])."
            )
        by_name = built_in_bots(store)
        bots = [by_name[name] for name in store.settings["bots"]]
    keys = ("players", "games", "seed", "rules", "rotate", "repeats", "log_moves")
    job = Job.of(store.settings["game"], bots=bots, **{key: store.settings[key] for key in keys})
    adopt_weights(store.folder, store.manifest, job)
    return replace(job, start=start_in(store.settings))


def built_in_bots(store: Store) -> dict[str, Any]:
    """Those of a run's bots that can be made again from their description, by name."""
    return {bot["name"]: _rebuilt(bot) for bot in store.manifest["bots"] if bot["kind"] in BUILT_IN}


def _rebuilt(bot: dict[str, Any]) -> Any:
    try:
        return BUILT_IN[bot["kind"]](name=bot["name"], **bot["parameters"])
    except TypeError as error:
        raise GemsimError(f"The stored bot {bot['name']!r} cannot be made: {error}.") from None
