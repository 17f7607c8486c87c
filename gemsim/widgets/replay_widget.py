"""`widgets.replay`: the games of a run, move by move."""

import ipywidgets as ui

from gemsim.analysis.notable import KINDS, kinds_in, notable
from gemsim.analysis.review import Review
from gemsim.analysis.samples import checked_run
from gemsim.bots.lineup import DEFAULT_BOT
from gemsim.errors import GemsimError
from gemsim.play.base import ruleset_in, state_in
from gemsim.play.game import Game, score_track
from gemsim.play.pictures import seat_names
from gemsim.play.view import BotsLike
from gemsim.runs.run import Run, bots_of, parts_of, require_table, seated_in, title_of
from gemsim.support.svg import escaped
from gemsim.support.text import counted, listed
from gemsim.widgets.game_viewer import PACE, GameViewer, viewer_of
from gemsim.widgets.panel import say_in, sized
from gemsim.widgets.play_widget import Play
from gemsim.widgets.seats import HUMAN

BY_NUMBER = "number"


def _comeback(game: Game, names: list[str]) -> tuple[int, str]:
    """The move after which a game's winner was furthest behind, and sentences that say so."""
    ruleset, seats = ruleset_in(game), range(len(names))
    winners = ruleset.winners(state_in(game))
    sides = ruleset.teams(len(names)) or [[seat] for seat in seats]
    gaps = [
        max(sum(scores[seat] for seat in side) for side in sides)
        - sum(scores[seat] for seat in winners)
        for scores in score_track(game)
    ]
    move = gaps.index(max(gaps))
    when = f"after move {move}" if move else "at the start"
    return move, (
        f"{listed([names[seat] for seat in winners])} won. "
        f"The gap was largest {when}, at {counted(gaps[move], 'point')}."
    )


class Replay(GameViewer):
    """A run's games, each of which is shown as in a `GameViewer`.

    Attributes:
        game_id: The game shown.
        table: The `play` widget that "Take over" opened, or None.
    """

    def __init__(self, run: Run, first: int | str, bots: BotsLike | None) -> None:
        super().__init__()
        add, button = self._controller.add, self._controller.button
        self._run, self._bots = run, bots
        self.table: Play | None = None
        self._tables: dict[tuple[int, int], Play] = {}  # By game and move, to come back to.
        kinds = [("By number", BY_NUMBER), *((KINDS[name].label, name) for name in kinds_in(run))]
        pick = ui.Dropdown(options=kinds, description="Game", **sized("230px"))
        top = [
            add("pick", pick, lambda: self._open(pick.value)),
            add("number", ui.IntText(**sized("90px")), lambda: self._open(BY_NUMBER)),
            button(
                "take over",
                "Take over",
                "hand-pointer-o",
                self._take_over,
                tooltip="Play on from this move",
            ),
        ]
        self._replaying = [ui.HBox([*top, *self._tools]), self._body]
        button("return", "Back to the replay", "arrow-left", self._leave_table)
        self.children = self._replaying
        self._load(first)

    def _open(self, kind: str) -> None:
        self._load(self.controls["number"].value if kind == BY_NUMBER else kind)

    def _load(self, which: int | str) -> None:
        game_id, reason = notable(self._run, which) if isinstance(which, str) else (which, "")
        game = self._run.replay(game_id, bots=self._bots)
        self.game_id = int(game_id)
        names = seat_names(seated_in(self._run, self.game_id))
        why = f"<b>{KINDS[which].label}:</b> {escaped(reason)}. " if isinstance(which, str) else ""
        opening = 0
        if which == "comeback":
            opening, story = _comeback(game, names)
            why += f"{escaped(story)} "
        self._about.value = (
            f"<p>{why}<small>Game {self.game_id} of {escaped(title_of(self._run))}.</small></p>"
        )
        with self._controller.silently():
            self.controls["pick"].value = which if isinstance(which, str) else BY_NUMBER
            self.controls["number"].value = self.game_id
        self._view(self.game_id, game, names, opening)

    def _show(self) -> None:
        super()._show()
        self.controls["take over"].disabled = self.game.is_over

    def _take_over(self) -> None:
        """The mover's seat goes to a person. The others keep their bots, if the run has them."""
        known, names = bots_of(self._run), seated_in(self._run, self.game_id)
        seats = [
            HUMAN if seat == self.game.to_move else known.get(name, DEFAULT_BOT)
            for seat, name in enumerate(names)
        ]
        self.controls["player"].playing = False
        place = self.game_id, self.game.ply
        if place not in self._tables:
            self._tables[place] = Play(self.game.copy(), seats, 0, PACE)
        self.table = self._tables[place]
        self.table.controls["autoplay"].value = len(seats) > 1
        missing = {name for name, seat in zip(names, seats, strict=True) if seat == DEFAULT_BOT}
        if missing:
            say_in(self.table, f"The bot {DEFAULT_BOT} stands in for {listed(sorted(missing))}.")
        self.children = [ui.HBox([self.controls["return"]]), self.table]

    def _leave_table(self) -> None:
        if self.table is not None:
            self.table.controls["autoplay"].value = False
        self.children = self._replaying


def replay(
    run: Run | Game | Review, game: int | str | None = None, *, bots: BotsLike | None = None
) -> Replay | GameViewer:
    """Step through a run's games beside their scores, review them, and take one over.

    Args:
        run: What `simulate` or `load` returned. It may also be a single `Game`, or its `Review`.
        game: The first to show: its number, `"closest"`, `"comeback"`, `"chain"` or `"highest"`.
        bots: The run's bots. They are needed only if it had bots of your own, logged no moves, and
            was loaded from disk.

    Returns:
        The widget. Its `game_id` and `game` hold what it shows.

    Examples:
        >>> import gemsim
        >>> run = gemsim.simulate("gems", "greedy", games=20, progress=False)
        >>> gemsim.widgets.replay(run, "closest").game_id
        6
    """
    if isinstance(run, Game | Review):
        if game is not None or bots is not None:
            raise GemsimError("This is a single game, so there is no game or bot to choose.")
        players = len((run if isinstance(run, Game) else run.game).scores)
        return viewer_of(run, seat_names([""] * players))
    run = checked_run("widgets.replay", run)
    require_table(run, "games")
    return Replay(run, parts_of(run)[0].start if game is None else game, bots)
