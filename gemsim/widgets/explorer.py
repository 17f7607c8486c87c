"""`widgets.explore`: change a rule, and see what it does."""

import time
from functools import partial
from importlib import import_module
from typing import Any

import ipywidgets as ui
import pandas as pd

from gemsim.analysis.metrics import Selection
from gemsim.analysis.own_metrics import MetricsLike
from gemsim.analysis.results import Result
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike, spec_of
from gemsim.core.status import MAX_SEATS
from gemsim.errors import GemsimError
from gemsim.play.view import BotsLike
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.support.checks import is_whole, several
from gemsim.support.notebook import telling
from gemsim.support.workers import checked_jobs
from gemsim.widgets.exploring.answer_view import AnswerView
from gemsim.widgets.exploring.export import ExportForm
from gemsim.widgets.exploring.figures import detailed_sources
from gemsim.widgets.exploring.pages import MOST_CHANGES, Page
from gemsim.widgets.exploring.pins import Pins
from gemsim.widgets.exploring.questions import Question
from gemsim.widgets.exploring.runner import Progress, StagedRunner
from gemsim.widgets.exploring.settings import Settings
from gemsim.widgets.exploring.sides import (
    baseline_rules,
    baseline_side,
    variant_rules,
    variant_side,
)
from gemsim.widgets.exploring.still import Still
from gemsim.widgets.forms.rules_form import Rules, RulesForm
from gemsim.widgets.page_link import Task
from gemsim.widgets.panel import Panel, columns, folded

SETTLING = 0.12  # Seconds. A slider that is being dragged asks many questions.
NO_ANSWER = "The explorer has no answer to these settings."


class Explorer(Panel):
    """Variants of the rules against the baseline. Its attributes wait for the latest answer."""

    def __init__(
        self,
        job: Job,
        metric: str | None,
        metrics: MetricsLike,
        n_jobs: int | None,
        *,
        baseline: Rules | None = None,
        variant: Rules | None = None,
    ) -> None:
        super().__init__()
        controller, button = self._controller, self._controller.button
        self._baseline = baseline or Rules(job.ruleset.options)
        self._runner = StagedRunner(job, metrics, n_jobs)
        self._question: Question | None = None  # The one whose answers may be shown.
        self._why_not = ""  # Why there is no such question.
        self._settings = Settings(controller, job, metric, Selection.of(metrics).asked, self._ask)
        self._form = RulesForm(
            variant or self._baseline, controller.callback(self._ask), baseline=self._baseline
        )
        self._pins, self._still = Pins(controller, self._set_rules, self._ask), Still()
        self._view = view = AnswerView(controller, self._pins.box, self._cancel, self._ask)
        buttons = [
            button(
                "pin", "Pin variant", "thumb-tack", self._pin, tooltip="Keep it beside the next"
            ),
            button("reset", "Back to baseline", "undo", partial(self._set_rules, self._baseline)),
        ]
        rules = [
            ui.HBox(buttons).add_class("gemsim-fixed"),
            self._form.box.add_class("gemsim-pane"),
        ]
        export = ExportForm(controller, job.ruleset.spec.name, self._page_on_show)
        self.children = [
            self._settings.box,
            columns((rules, "1 1 300px"), (view.parts, "3 1 400px")).add_class("gemsim-split"),
            folded({"All figures": view.table, "Python": view.code, "Export": export.box}),
            self._still.cover,
        ]
        self._link.when_asked = self._catch_up
        self._ask()

    def _set_rules(self, rules: Rules) -> None:
        self._form.show(rules, baseline=self._baseline)
        self._ask()

    def _pin(self) -> None:
        self._read_files()
        rules = self._form.rules()
        if not rules.changes_from(self._baseline):
            raise GemsimError("This is the baseline. Change a rule, and then pin the variant.")
        side = variant_side("", self._settings.job(), rules, self._baseline)
        self._pins.add(rules, side.in_words(MOST_CHANGES))

    def _ask(self) -> None:
        """Take the question from the controls. From here on, no answer to another is shown."""
        self._question = None
        self._view.dim()
        self._view.show_work()
        try:
            self._question = self._from_controls()
        except GemsimError as error:
            self._why_not = str(error)
            raise
        self._view.show_work(busy=True)
        self._link.work(self._next_task)

    def _from_controls(self) -> Question:
        self._form.read_again()
        self._form.seat(self.controls["players"].value)
        self.controls |= self._form.controls
        self._link.watchful = self._form.has_file
        job, rules = self._settings.job(), self._form.rules()
        named, name = dict(self._pins.rules), self._pins.name_of(rules)
        if is_variant := bool(rules.changes_from(self._baseline)):
            named.setdefault(name, rules)
        sides = {key: variant_side(key, job, each, self._baseline) for key, each in named.items()}
        return Question(
            baseline_side(job, self._baseline),
            tuple(sides.values()),
            sides[name] if is_variant else None,
            self._settings.metric,
        )

    def _read_files(self) -> None:
        """Ask again if a card file has been edited."""
        with self._controller.lock:
            if self._form.read_again():
                self._controller.callback(self._ask)()

    def _catch_up(self) -> None:
        """What a thread may not do, or cannot know, is done whenever the page asks for news."""
        self._read_files()
        if not self._link.busy:
            self._form.offer_files()
        if page := self._view.page:
            self._still.update(page.still)

    def _cancel(self) -> None:
        if self._question is not None and not self._is_answered():
            self._stop("It was cancelled.")
            self._controller.say("Cancelled.")

    def _stop(self, why: str) -> None:
        self._question, self._why_not = None, why
        self._view.show_work(stopped=True)

    def _is_answered(self) -> bool:
        page = self._view.page
        return bool(
            page and page.answer.question is self._question and not page.answer.is_first_look
        )

    def _next_task(self) -> Task | None:
        if self._question is None or self._is_answered():
            return None
        return partial(self._work_on, self._question)

    def _work_on(self, question: Question) -> None:
        time.sleep(SETTLING)
        bar = Progress(question, lambda: self._question, self._view.show_progress)
        try:
            with telling(partial(self._view.show_progress, 0)):
                for answer in self._runner.answers(question, bar):
                    bar.update(0)
                    self._publish(Page.of(answer))
        except Progress.Stopped:
            return
        except Exception as error:
            with self._controller.lock, self._controller.reporting(self._controller.main_line):
                if question is self._question:
                    self._stop(str(error))
                    raise

    def _publish(self, page: Page) -> None:
        with self._controller.lock:
            if page.answer.question is self._question:
                self._view.show(page)
                self._settings.meet(detailed_sources(page.answer.main.result.table))
                if self._is_answered():
                    self._view.show_work()

    def _page_on_show(self) -> Page:
        self._read_files()
        if self._view.page is None or self._view.is_dim:
            cause = "Wait for the games to be played." if self._question else self._why_not
            raise GemsimError(f"{NO_ANSWER} {cause}")
        return self._view.page

    def wait(self, timeout: float | None = None) -> "Explorer":
        """Wait until the games for the present settings are played.

        Args:
            timeout: The most seconds to wait. By default there is no limit.

        Returns:
            This widget.

        Examples:
            >>> import gemsim
            >>> explorer = gemsim.widgets.explore("gems", bots="greedy", games=200)
            >>> explorer.wait().error is None
            True
        """
        self._read_files()
        self._link.wait(timeout)
        self._catch_up()
        return self

    def _latest(self) -> Page:
        return self.wait()._page_on_show()

    @property
    def result(self) -> Result:
        """The headline, or without one who wins: a comparison, or a measurement of the baseline."""
        return self._latest().answer.result

    @property
    def table(self) -> pd.DataFrame:
        """The figures of every metric."""
        return pd.DataFrame(self._latest().answer.main.result.table).copy()

    @property
    def runs(self) -> dict[str, Run]:
        """The games, as `"baseline"` and `"variant"`, and those of pins as `"variant_1"` on."""
        return self._latest().answer.runs

    @property
    def rules(self) -> dict[str, Any]:
        """How the controls differ from the baseline."""
        self._read_files()
        return self._form.options().changes_from(self._baseline.options)

    @property
    def code(self) -> str:
        """The Python that gives what is shown."""
        return self._latest().code

    def _snapshot(self) -> dict[str, str]:
        return {"text/html": page.still} if (page := self._view.page) else {}

    def _ipython_display_(self) -> None:
        content = self._repr_mimebundle_()
        still = content.pop("text/html", "")
        import_module("IPython.display").display(content, raw=True)
        self._still.display(still)


def explore(
    game: GameLike,
    *,
    bots: BotsLike | None = None,
    players: int | None = None,
    games: int = 5_000,
    seed: int = 0,
    preset: str = "default",
    rules: RulesLike = None,
    variant: RulesLike = None,
    metric: str | None = None,
    metrics: MetricsLike = None,
    n_jobs: int | None = -1,
) -> Explorer:
    """Show controls for a game's options, and compare the variant that they make with the baseline.

    Args:
        game: `"gems"`, `"spider"`, `"pavilion"`, a subclass of `Prototype`, or a game that you
            have registered.
        bots: One for all seats, or one against copies of another. Yours join the lists.
        players: The number of seats. By default, one for each bot, or else the fewest.
        games: How many games each of the two runs has. It is rounded up to whole deals.
        seed: Decides the deals, which both runs share.
        preset: The named set of options that is the baseline.
        rules: The baseline's changes to the preset, as a mapping or a TOML or JSON file.
        variant: The changes to the baseline that the controls start from, given in the same way.
        metric: The headline, such as `"win_share"`, `"comeback"` or `"event_rate.figurine"`. By
            default, the explorer shows what changes most.
        metrics: Further names and functions of your own, as for `measure`. They join the headlines
            and the table, and without `metric` the first is the headline.
        n_jobs: How many workers play the games. -1 is one for each core.

    Returns:
        The widget. Its `result`, `table`, `runs` and `code` wait for the latest answer.

    Examples:
        >>> import gemsim
        >>> explorer = gemsim.widgets.explore("gems", bots="greedy", games=200)
        >>> explorer.controls["rules.figurine_points"].value = 3  # As if you had moved the slider
        >>> list(explorer.runs)
        ['baseline', 'variant']
    """
    pair = several(bots) or []
    if len(pair) == 2 and players is not None and is_whole(players) and 2 < players <= MAX_SEATS:
        bots = [pair[0], *[pair[1]] * (int(players) - 1)]
    name = spec_of(game, quietly=True).name
    job = Job.of(
        name, bots=bots, players=players, games=games, seed=seed, preset=preset, rules=rules
    )
    baseline = baseline_rules(job, rules)
    first = variant_rules(job, baseline, variant)
    return Explorer(job, metric, metrics, checked_jobs(n_jobs), baseline=baseline, variant=first)
