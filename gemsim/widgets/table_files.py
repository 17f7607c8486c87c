"""Saving a widget's game together with its seats and its seed, and loading it again."""

from collections.abc import Callable
from pathlib import Path

from gemsim.errors import GemsimError
from gemsim.play.game import from_dict, save_game
from gemsim.play.saved import load_game
from gemsim.support.checks import MAX_SEED
from gemsim.support.entries import Entry
from gemsim.support.files import read_json
from gemsim.widgets.seats import HUMAN, SeatedGame


def save_table(seated: SeatedGame, path: Path, *, overwrite: bool) -> None:
    """A file that `load_game` reads too."""
    seed = {"seed": seated.seed} if seated.is_dealt else {}
    save_game(seated.game, path, overwrite, {"seats": seated.names, **seed})


def load_table(
    path: Path, present: SeatedGame, chosen_seats: Callable[[int], list[str]]
) -> tuple[SeatedGame, list[str]]:
    """A saved game or a position, and those of its bots whose seats have gone to a person.

    If the file names no seats, they are `chosen_seats(players)`.
    """
    content, roster = read_json(path), present.roster
    game = from_dict(content) if "to_move" in content else load_game(path)
    if game.name != present.game.name:
        raise GemsimError(
            f"{path} is a game of {game.name}. Load it in a widget of its own, from "
            f"gemsim.widgets.play({game.name!r})."
        )
    saved = Entry({} if "to_move" in content else content, owner="saved game")
    players = len(game.scores)
    seats = saved.get("seats", chosen_seats(players)).items(players, players)
    names = [seat.text() for seat in seats]
    missing = sorted(set(names) - {HUMAN, *roster.bots})
    names = [HUMAN if name in missing else name for name in names]
    seed = saved.get("seed", 0).whole(0, MAX_SEED)
    return SeatedGame(game, roster, names, seed, is_dealt="seed" in saved), missing
