"""Telling the user how to get back to the position in which their bot failed."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gemsim.bots.lineup import bot_error
from gemsim.errors import GemsimError
from gemsim.runs.job import Job
from gemsim.runs.played import BotFailure
from gemsim.runs.start import dealt

FAILED_GAME = "failed-game.json"


@contextmanager
def bot_failures(job: Job, folder: Path | None) -> Iterator[None]:
    """Turn a `BotFailure` into a `BotError`, and save its game in `folder` or a temporary one."""
    try:
        yield
    except BotFailure as failure:
        name, fault, game_id, moves = failure.args
        seed = int(job.schedule.games(range(game_id, game_id + 1)).deal_seed[0])
        game = dealt(job.ruleset, job.players, job.start, seed)
        for move in moves:
            game.play(move)
        try:
            file = (folder or Path(tempfile.mkdtemp(prefix="gemsim-"))) / FAILED_GAME
            game.save(file)
            rebuild = f"gemsim.load_game({str(file)!r})"
        except (GemsimError, OSError):
            rebuild = f"gemsim.from_dict({game.to_dict()!r})"
        message = (
            f"The bot {name!r}, in seat {game.to_move} of {game.name} game {game_id} "
            f"(deal_seed {seed}) at ply {game.ply}, {fault}\n"
            f"Rebuild that position with: game = {rebuild}\n"
            "Then game.view() is what the bot saw, and game.suggest(bot) asks it again."
        )
        raise bot_error(message, game) from failure.__cause__
