"""One game, move by move, with its review."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import ipywidgets as ui

from gemsim.analysis.results import html_cautions, rows_of
from gemsim.analysis.review import (
    FAULTS,
    Review,
    mistake_in_words,
    review,
    review_chart,
    turn_in_words,
)
from gemsim.analysis.run_charts import score_by_move
from gemsim.play.base import find_move
from gemsim.play.game import Game, rewound
from gemsim.play.pictures import picture
from gemsim.plots import images, style
from gemsim.support.svg import escaped
from gemsim.widgets import side_panels
from gemsim.widgets.page_link import Task
from gemsim.widgets.panel import Panel, Surface, columns, sized

PACE = 0.6
_FAULT_NAMES = {"mistake": "a mistake", "worse": "a possible slip"}


class GameViewer(Panel):
    """One game, to step through and to review.

    Attributes:
        game: That game at the move shown.
        review: Its `Review`, once that has been asked for and is done, or else None.
    """

    def __init__(self) -> None:
        super().__init__()
        add, button = self._controller.add, self._controller.button
        self.review: Review | None = None
        self._reviews: dict[object, Review] = {}  # By a game's key, to come back to.
        self._wanted: dict[object, Game] = {}
        self._surface, self._about, self._score_and_moves = Surface(), ui.HTML(), ui.HTML()
        self._chart, self._comment = ui.HTML().add_class("gemsim-chart"), ui.HTML()
        reveal = ui.Checkbox(description="Show hidden", indent=False, **sized("auto"))
        moments = ui.Dropdown(**sized("250px"))
        self._tools = [
            add("reveal", reveal, self._show_afresh),
            button("review", "Review", "line-chart", self._ask_review, tooltip="Find the mistakes"),
            button("mistake", "Next mistake", "flag", self._next_mistake, repeats=True),
            add("moments", moments, lambda: self._jump(moments.value)),
        ]
        button("back", "", "step-backward", lambda: self._shift(-1), tooltip="Back", repeats=True)
        button(
            "forward", "", "step-forward", lambda: self._shift(1), tooltip="Forward", repeats=True
        )
        self._scrubber = ui.HBox()
        self._surface.add_class("gemsim-board")
        side = [self._controller.main_line, self._about, self._comment, self._chart]
        self._body = columns(
            ([self._scrubber, self._surface], "3 1 440px"),
            ([*side, self._score_and_moves], "1 1 270px"),
        )
        self.children = [ui.HBox(self._tools), self._body]

    def _view(self, key: object, game: Game, names: Sequence[str], opening: int = 0) -> None:
        """Show a game after its first `opening` moves. Its `key` finds its review again."""
        self._key, self._full_game, self._names = key, game, names
        self._new_scrubber(opening)
        self._show_review()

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

    def _ask_review(self) -> None:
        self._wanted[self._key] = self._full_game
        self.controls["review"].disabled = True
        self._controller.say("Playing out the alternatives to every move…")
        self._link.work(self._next_review)

    def _next_review(self) -> Task | None:
        return next((partial(self._make_review, *item) for item in self._wanted.items()), None)

    def _make_review(self, key: object, game: Game) -> None:
        """This runs outside the lock, so that every control answers meanwhile."""
        found, line = None, self._controller.main_line
        with self._controller.reporting(line):
            found = review(game)
        with self._controller.lock, self._controller.reporting(line):
            del self._wanted[key]
            if isinstance(found, Review):
                self._reviews[key], line.value = found, ""
            if key == self._key:
                self._show_review()

    def _show_review(self) -> None:
        """The chart and the moments of the game's review, or its scores if it has none."""
        self.review = found = self._reviews.get(self._key)
        self._first_ply = self._full_game.ply - len(self._full_game.history)
        self._faults: dict[int, Any] = {}  # By the moves made before them.
        self._turns: dict[int, Any] = {}  # By the moves made with them.
        if found is None:
            draw = partial(score_by_move, self._full_game, self._names, width=style.NARROW)
        else:
            draw = partial(review_chart, found, self._names, is_narrow=True)
            self._faults = {
                at: r for at, r in enumerate(rows_of(found.table)) if r.verdict in FAULTS
            }
            self._turns = {r.ply + 1 - self._first_ply: r for r in rows_of(found.turning_points)}
        self._axes = images.drawn(draw)
        self._drawn = images.themed(images.as_svg(self._axes))
        moments = {at: f"Move {row.ply + 1}: a turning point" for at, row in self._turns.items()}
        moments |= {
            at: f"Move {row.ply + 1}: {_FAULT_NAMES[row.verdict]} by Player {row.seat + 1}"
            for at, row in self._faults.items()
        }
        self._mistakes = [at for at, row in self._faults.items() if row.verdict == "mistake"]
        with self._controller.silently():
            listed = [(moments[at], at) for at in sorted(moments)]
            self.controls["moments"].options = [("Jump to…", -1), *listed]
        self.controls["review"].disabled = self._key in self._wanted
        shown = {"review": found is None, "mistake": self._mistakes, "moments": moments}
        for name, is_shown in shown.items():
            self.controls[name].layout.display = None if is_shown else "none"
        self._show_afresh()

    def _next_mistake(self) -> None:
        later = [at for at in self._mistakes if at > self.controls["move"].value]
        self._jump(min(later or self._mistakes, default=-1))

    def _jump(self, moves: int) -> None:
        if moves >= 0:
            self.controls["player"].playing = False
            self.controls["move"].value = moves

    def _shift(self, moves: int) -> None:
        self.controls["move"].value += moves

    def _show_afresh(self) -> None:
        self._series: dict[str, float] = {}
        self._show()

    def _show(self) -> None:
        moves = self.controls["move"].value
        self.game = rewound(self._full_game, moves)
        mistake, coming = self._faults.get(moves), self._full_game.history[moves : moves + 1]
        status = f"Next: {coming[0]}" if coming else ""
        if mistake is not None:
            status = f"Better, in green: {mistake.best}. Played: {mistake.move}."
        self._surface.svg = picture(
            self.game,
            reveal=self.controls["reveal"].value,
            names=self._names,
            advised=None if mistake is None else find_move(self.game, mistake.best),
            playable=self.review is not None,
            status=status,
            series=self._series,
        )
        self._comment.value = self._commentary(moves)
        self._score_and_moves.value = side_panels.score_table(self.game) + side_panels.move_list(
            self.game
        )
        self._chart.value = self._drawn.replace("</svg>", f"{self._marker(moves)}</svg>")
        with self._controller.silently():
            is_listed = moves in self._faults or moves in self._turns
            self.controls["moments"].value = moves if is_listed else -1

    def _commentary(self, moves: int) -> str:
        """What the review says of this moment, or else of the whole game."""
        if (found := self.review) is None:
            return ""
        said = [turn_in_words(found, self._turns[moves])] if moves in self._turns else []
        if moves in self._faults:
            said.append(mistake_in_words(found, self._faults[moves]))
        text = escaped(" ".join(said) or found.finding)
        return f"<h4>Review</h4><p>{text}</p>{html_cautions(found.cautions)}"

    def _marker(self, moves: int) -> str:
        """A line across the chart. Drawing the chart again would make scrubbing slow."""
        ax, place = self._axes, moves if self.review is None else moves + self._first_ply
        box, (low, high) = ax.get_position(), ax.get_xlim()
        width, height = (72 * side / ax.figure.dpi for side in ax.figure.bbox.size)
        x = width * (box.x0 + box.width * (place - low) / (high - low))
        path = f"M{x:.1f} {height * (1 - box.y1):.1f}V{height * (1 - box.y0):.1f}"
        line = f"<path class='gemsim-now' d='{path}' style='stroke:{style.INK}' stroke-width='2'/>"
        return images.themed(line)

    def wait(self, timeout: float = 120) -> Review | None:
        """Wait until a review that was asked for is done.

        Args:
            timeout: The most seconds to wait.

        Returns:
            The `Review` of the game that is shown, or None if it has none.

        Examples:
            >>> import gemsim
            >>> run = gemsim.simulate("gems", "greedy", games=2, progress=False)
            >>> gemsim.widgets.replay(run).wait() is None
            True
        """
        self._link.wait(timeout)
        return self.review

    def _snapshot(self) -> dict[str, str]:
        return {"image/svg+xml": self._surface.svg}


def viewer_of(subject: Game | Review, names: Sequence[str]) -> GameViewer:
    """A viewer of one game, or of a review that is already made."""
    viewer = GameViewer()
    if isinstance(subject, Review):
        viewer._reviews[None], subject = subject, subject.game
    viewer._view(None, subject.copy(), names)
    return viewer
