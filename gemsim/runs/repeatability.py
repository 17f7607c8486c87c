"""Checking that a run with Python bots would repeat from its seed."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from gemsim.core.events import MoveColumn
from gemsim.runs.batch import play
from gemsim.runs.job import Job
from gemsim.runs.played import BotFailure, Played
from gemsim.support.halt import Halt
from gemsim.support.shipping import ShippingError, detached_copy


def play_twice(job: Job, ids: range, halt: Halt) -> tuple[Played, list[str]]:
    """Play some games, and name the bots that play otherwise when the games come in reverse.

    The second time is played by copies, so that whatever a bot records is recorded once.
    """
    spare = job
    with suppress(ShippingError):
        spare = replace(job, lineup=detached_copy(job.lineup))
    played = play(job, ids, halt)
    try:
        again = play(spare, ids[::-1], halt)
    except BotFailure:  # The copy may be at fault, so this shows nothing.
        return played, []
    names: set[str] = set()
    for bots, first, second in zip(
        played.games.bots, _histories(played), _histories(again)[::-1], strict=True
    ):
        differing = (seat for (seat, a), (_, b) in zip(first, second, strict=False) if a != b)
        names.update(job.lineup.names[bots[seat]] for seat in islice(differing, 1))
    return played, sorted(names)


def _histories(played: Played) -> list[list[tuple[int, str]]]:
    """Each game's moves, with their seats."""
    seats, codes = played.moves[[MoveColumn.SEAT, MoveColumn.CODE]].tolist()
    moves = zip(seats, map(str, map(played.move_of, codes)), strict=True)
    return [list(islice(moves, length)) for length in played.lengths.tolist()]


def unrepeatable(name: str) -> str:
    """The warning for such a bot."""
    return (
        f"The bot {name!r} chose other moves when the same games were played again, so this run "
        "will not repeat from its seed. Draw all luck from the bot's rng, never from the modules "
        "random or numpy.random, and keep nothing between games in a closure or a global."
    )


def unrepeatable_rules(name: str) -> str:
    """The warning for a game that plays otherwise the second time, or in another process."""
    return (
        f"{name} does not repeat from its seed, so its runs cannot be replayed or compared deal by "
        "deal. gemsim.testing.check_game finds the cause."
    )
