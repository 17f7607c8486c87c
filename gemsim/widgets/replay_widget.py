"""`widgets.replay`: the games of a run, move by move."""

import ipywidgets as ui

from gemsim.analysis.notable import KINDS, kinds_in, notable
from gemsim.analysis.run_charts import score_by_move
from gemsim.analysis.samples import checked_run
from gemsim.bots.lineup import DEFAULT_BOT
from gemsim.play.base import ruleset_in, state_in
from gemsim.play.game import Game, rewound, score_track
from gemsim.play.pictures import picture, seat_names
from gemsim.play.view import BotsLike
from gemsim.plots import images, style
from gemsim.runs.run import Run, bots_of, parts_of, require_table, seated_in, title_of
from gemsim.support.svg import escaped
from gemsim.support.text import counted, listed
from gemsim.widgets import side_panels
from gemsim.widgets.panel import Panel, Surface, columns, say_in, sized
from gemsim.widgets.play_widget import Play
from gemsim.widgets.seats import HUMAN

BY_NUMBER = "number"
CHART_WIDTH = 3.5  # Inches.
PACE = 0.6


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


class Replay(Panel):
    """A run's games.

    Attributes:
        game_id: The game shown.
        game: That game at the move shown.
        table: The `play` widget that "Take over" opened, or None.
    """

    def __init__(self, run: Run, first: int | str, bots: BotsLike | None) -> None:
        super().__init__()
        add, button = self._controller.add, self._controller.button
        self._run, self._bots = run, bots
        self.table: Play | None = None
        self._tables: dict[tuple[int, int], Play] = {}  # By game and move, to come back to.
        self._surface, self._about, self._score_and_moves = Surface(), ui.HTML(), ui.HTML()
        self._chart = ui.HTML().add_class("gemsim-chart")
        kinds = [("By number", BY_NUMBER), *((KINDS[name].label, name) for name in kinds_in(run))]
        pick = ui.Dropdown(options=kinds, description="Game", **sized("230px"))
        reveal = ui.Checkbox(description="Show hidden", indent=False, **sized("auto"))
        top = [
            add("pick", pick, lambda: self._open(pick.value)),
            add("number", ui.IntText(**sized("90px")), lambda: self._open(BY_NUMBER)),
            add("reveal", reveal, self._show_afresh),
            button(
                "take over",
                "Take over",
                "hand-pointer-o",
                self._take_over,
                tooltip="Play on from this move",
            ),
        ]
        button("back", "", "step-backward", lambda: self._shift(-1), tooltip="Back", repeats=True)
        button(
            "forward", "", "step-forward", lambda: self._shift(1), tooltip="Forward", repeats=True
        )
        self._scrubber = ui.HBox()
        self._surface.add_class("gemsim-board")
        side = [self._controller.main_line, self._about, self._chart, self._score_and_moves]
        body = columns(([self._scrubber, self._surface], "3 1 440px"), (side, "1 1 270px"))
        self._replaying = [ui.HBox(top), body]
        button("return", "Back to the replay", "arrow-left", self._leave_table)
        self.children = self._replaying
        self._load(first)

    def _open(self, kind: str) -> None:
        self._load(self.controls["number"].value if kind == BY_NUMBER else kind)

    def _load(self, which: int | str) -> None:
        game_id, reason = notable(self._run, which) if isinstance(which, str) else (which, "")
        self._full_game: Game = self._run.replay(game_id, bots=self._bots)
        self.game_id = int(game_id)
        self._names = seat_names(seated_in(self._run, self.game_id))
        ax = images.drawn(lambda: score_by_move(self._full_game, self._names, width=CHART_WIDTH))
        self._axes, self._drawn = ax, images.themed(images.as_svg(ax))
        why = f"<b>{KINDS[which].label}:</b> {escaped(reason)}. " if isinstance(which, str) else ""
        opening = 0
        if which == "comeback":
            opening, story = _comeback(self._full_game, self._names)
            why += f"{escaped(story)} "
        self._about.value = (
            f"<p>{why}<small>Game {self.game_id} of {escaped(title_of(self._run))}.</small></p>"
        )
        with self._controller.silently():
            self.controls["pick"].value = which if isinstance(which, str) else BY_NUMBER
            self.controls["number"].value = self.game_id
        self._new_scrubber(opening)
        self._show_afresh()

    def _show_afresh(self) -> None:
        self._series: dict[str, float] = {}
        self._show()

    def _new_scrubber(self, opening: int) -> None:
        """Each game gets its own, since the last one's moves may still be on their way here."""
        if "player" in self.controls:
            self.controls["player"].playing = False
        moves = len(self._full_game.history)
        slider = ui.IntSlider(
            opening, max=moves, description="Move", **sized("auto", flex="1 1 240px")
        )
        player = ui.Play(value=opening, max=moves, interval=1000 * PACE, show_repeat=False)
        ui.jslink((player, "value"), (slider, "value"))
        self._scrubber.children = [
            self._controller.add("player", player),
            self.controls["back"],
            self.controls["forward"],
            self._controller.add("move", slider, self._show),
        ]

    def _shift(self, moves: int) -> None:
        self.controls["move"].value += moves

    def _show(self) -> None:
        moves = self.controls["move"].value
        self.game = rewound(self._full_game, moves)
        reveal = self.controls["reveal"].value
        self._surface.svg = picture(
            self.game, reveal=reveal, names=self._names, series=self._series
        )
        self._score_and_moves.value = side_panels.score_table(self.game) + side_panels.move_list(
            self.game
        )
        self._chart.value = self._drawn.replace("</svg>", f"{self._marker(moves)}</svg>")
        self.controls["take over"].disabled = self.game.is_over

    def _marker(self, moves: int) -> str:
        """A line across the chart. Drawing the chart again would make scrubbing slow."""
        ax = self._axes
        box, (low, high) = ax.get_position(), ax.get_xlim()
        width, height = (72 * side / ax.figure.dpi for side in ax.figure.bbox.size)
        x = width * (box.x0 + box.width * (moves - low) / (high - low))
        path = f"M{x:.1f} {height * (1 - box.y1):.1f}V{height * (1 - box.y0):.1f}"
        line = f"<path class='gemsim-now' d='{path}' style='stroke:{style.INK}' stroke-width='2'/>"
        return images.themed(line)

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
            say_in(self.table, f"{DEFAULT_BOT} stands in for {', '.join(sorted(missing))}.")
        self.children = [ui.HBox([self.controls["return"]]), self.table]

    def _leave_table(self) -> None:
        if self.table is not None:
            self.table.controls["autoplay"].value = False
        self.children = self._replaying

    def _snapshot(self) -> dict[str, str]:
        return {"image/svg+xml": self._surface.svg}


def replay(run: Run, game: int | str | None = None, *, bots: BotsLike | None = None) -> Replay:
    """Step through a run's games beside their scores, and take one over.

    Args:
        run: What `simulate` or `load` returned.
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
    run = checked_run("widgets.replay", run)
    require_table(run, "games")
    return Replay(run, parts_of(run)[0].start if game is None else game, bots)
