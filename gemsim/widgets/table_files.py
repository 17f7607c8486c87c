"""Saving a widget's game together with its seats and its seed, and loading it again."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import ipywidgets as ui

from gemsim.errors import GemsimError
from gemsim.play.game import checked_file, from_dict, save_game
from gemsim.play.saved import load_game
from gemsim.support.checks import MAX_SEED
from gemsim.support.entries import Entry
from gemsim.support.files import as_path, read_json
from gemsim.support.text import listed
from gemsim.widgets.controller import Controller
from gemsim.widgets.panel import sized
from gemsim.widgets.seats import HUMAN, SeatedGame


class FileForm:
    """A file's name, with buttons that save the game that `present` gives, and load another.

    A game that is loaded goes to `begin`. If its file names no seats, they are `chosen_seats`.
    """

    def __init__(
        self,
        controller: Controller,
        game: str,
        present: Callable[[], SeatedGame],
        chosen_seats: Callable[[int], list[str]],
        begin: Callable[[SeatedGame], None],
    ) -> None:
        self._controller, self._present = controller, present
        self._chosen_seats, self._begin = chosen_seats, begin
        self._name = ui.Text(f"{game}-game.json", description="File", **sized("300px"))
        line = ui.HTML(layout=ui.Layout(width="100%"))
        self.box = ui.HBox(
            [
                controller.add("file", self._name),
                controller.button("save", "Save", "save", self._save, line),
                controller.button("load", "Load", "folder-open", self._load, line),
                ui.HTML("<small>A name that ends in .svg saves the board as a picture.</small>"),
                line,
            ]
        )

    def _save(self) -> None:
        save = partial(_save_table, self._present())
        self._controller.save_as(self._name.value, checked_file, save)

    def _load(self) -> None:
        path = as_path("The file's name", self._name.value.strip())
        seated, missing = _load_table(path, self._present(), self._chosen_seats)
        self._begin(seated)
        absent = f" A person sits in for {listed(missing)}, which is not here." if missing else ""
        self._controller.say(f"Loaded {path}.{absent}")


def _save_table(seated: SeatedGame, path: Path, *, overwrite: bool) -> None:
    """A file that `load_game` reads too."""
    seed = {"seed": seated.seed} if seated.is_dealt else {}
    save_game(seated.game, path, overwrite, {"seats": seated.names, **seed})


def _load_table(
    path: Path, present: SeatedGame, chosen_seats: Callable[[int], list[str]]
) -> tuple[SeatedGame, list[str]]:
    """A saved game or a position, and those of its bots whose seats have gone to a person."""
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
