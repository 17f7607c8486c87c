"""The board of the `play` widget, with the clicks and the hint that are marked on it."""

from gemsim.core.moves import Move
from gemsim.play.base import find_move, ruleset_in
from gemsim.play.game import Game
from gemsim.play.pictures import picture, seat_names
from gemsim.widgets.panel import Surface
from gemsim.widgets.seats import SeatedGame


class TableBoard:
    """Draws on `surface`. A change to its marks shows at the next `draw`."""

    def __init__(self) -> None:
        self.surface = Surface().add_class("gemsim-board")
        self._picked: tuple[str, ...] = ()
        self._advised: Move | None = None
        self._series: dict[str, float] = {}

    def lay_out_afresh(self) -> None:
        """Give up the room that earlier pictures needed."""
        self._series = {}

    def clear_marks(self) -> None:
        """Forget the clicks so far, and any hint."""
        self._picked, self._advised = (), None

    def pick(self, targets: str) -> None:
        """Take the clicks so far as the page reports them, one to a line."""
        self._picked = tuple(filter(None, targets.split("\n")))

    def advise(self, game: Game, move: str) -> None:
        """Mark a move, and make all the clicks for it but the last."""
        path_of = ruleset_in(game).spec.board.path
        self._advised = find_move(game, move)
        path = path_of(self._advised)
        has_menu = [*map(path_of, game.legal_moves())].count(path) > 1
        self._picked = path if has_menu else path[:-1]

    def draw(
        self, seated: SeatedGame, *, reveal: bool, is_thinking: bool, has_failed: bool
    ) -> None:
        """Show a game. The last two flags are about a bot that is to move."""
        self.surface.svg = picture(
            seated.game,
            reveal=reveal,
            names=seat_names(seated.names),
            viewer=seated.viewer,
            picked=self._picked if seated.waits_for_person else None,
            advised=self._advised,
            playable=True,
            series=self._series,
            status=_status(seated.game, is_thinking=is_thinking, has_failed=has_failed),
        )


def _status(game: Game, *, is_thinking: bool, has_failed: bool) -> str:
    """What the table waits for, when that is not a person's move."""
    if game.to_move is None:
        return "The game is over. Review it, or deal another under Players and new game."
    mover = f"Player {game.to_move + 1}"
    if is_thinking:
        return f"{mover} is thinking…"
    if has_failed:
        return f"{mover}'s bot has failed. Give its seat to another under Players and new game."
    return f"{mover} is a bot, and is paused. Click Autoplay or Bot step to let it move."
