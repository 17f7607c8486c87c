"""`widgets.explore`: change a rule, and see what it does."""

import threading
import time
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as ui
import pandas as pd

from gemsim.analysis.metrics import Selection
from gemsim.analysis.own_metrics import MetricsLike
from gemsim.analysis.results import Result
from gemsim.analysis.samples import require_deals
from gemsim.bots.lineup import Lineup
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike, spec_of
from gemsim.core.ruleset import Ruleset
from gemsim.core.status import MAX_SEATS
from gemsim.errors import GemsimError
from gemsim.play.view import BotsLike
from gemsim.plots.images import as_image, themed
from gemsim.reports.report import report
from gemsim.reports.saving import checked_path
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.support.checks import is_whole, one_of, several
from gemsim.support.svg import escaped
from gemsim.support.workers import checked_jobs
from gemsim.widgets import findings
from gemsim.widgets.forms import RulesForm
from gemsim.widgets.panel import Panel, Surface, columns, folded, sized
from gemsim.widgets.questions import Answer, Progress, Question, StagedRunner
from gemsim.widgets.seats import Roster

SIZES = (200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000, 200_000)
SETTLING = 0.12  # Seconds. A slider that is being dragged asks many questions.
SAME = ""
NO_ANSWER = "The explorer has no answer to these settings."
FORMATS = {"HTML": ".html", "PDF": ".pdf", "Excel": ".xlsx", "CSV files": ""}


class Explorer(Panel):
    """A variant of the rules against the baseline. Its attributes wait for the latest answer."""

    def __init__(
        self, job: Job, metric: str | None, metrics: MetricsLike, n_jobs: int | None
    ) -> None:
        super().__init__()
        self._metrics, self._asked = metrics, Selection.of(metrics).asked
        button, callback = self._controller.button, self._controller.callback
        self._job, self._runner = job, StagedRunner(n_jobs)
        self._roster = Roster(job.ruleset)
        self._question: Question | None = None  # The one whose answers may be shown.
        self._answer: Answer | None = None
        self._thread: threading.Thread | None = None
        self._form = RulesForm(job.ruleset.options, callback(self._rules_changed))
        self._summary, self._figures, self._code = ui.HTML(), ui.HTML(), ui.HTML()
        self._charts = Surface()
        self._shown = ui.VBox([self._summary, self._charts])
        self._bar = ui.FloatProgress(
            max=1, layout=ui.Layout(width="auto", flex="1 1 auto", height="12px")
        )
        self._busy = ui.HBox([self._bar, button("cancel", "Cancel", "stop", self._cancel)])
        self._again = button("run", "Play the rest", "play", self._ask)
        rules = [ui.HTML("<h4>Rules of the variant</h4>"), self._form.box]
        rules.append(button("reset", "Back to the baseline", "undo", self._reset))
        details = {
            "All figures": self._figures,
            "Python": self._code,
            "Export": self._export_form(),
        }
        right = [ui.HBox([self._busy, self._again]), self._controller.main_line, self._shown]
        self._busy.layout.flex = "1 1 auto"
        body = columns((rules, "1 1 290px"), (right, "3 1 440px"))
        self.children = [self._settings_form(), body, folded(details)]
        self._offer_metrics(metric)
        self.controls |= self._form.controls
        self._ask()

    def _settings_form(self) -> Any:
        job, roster = self._job, self._roster
        names = [roster.add(job.lineup.bots[at]) for at in job.lineup.seats]
        if len(set(names[1:])) > 1:
            raise GemsimError("The explorer seats one bot, or one bot against copies of another.")
        bots, counts = list(roster.bots), list(job.ruleset.spec.players)
        sizes = [(f"{size:,}", size) for size in sorted({*SIZES, job.games})]
        rival = SAME if names[-1] == names[0] else names[-1]
        lists = {
            "metric": ("Headline", [], None, "235px"),
            "bot": ("Bot", bots, names[0], "160px"),
            "rival": ("against", [("itself", SAME), *zip(bots, bots, strict=True)], rival, "180px"),
            "players": ("Players", counts, job.players, "110px"),
            "games": ("Games", sizes, job.games, "145px"),
        }
        for name, (label, options, value, width) in lists.items():
            control = ui.Dropdown(options=options, value=value, description=label, **sized(width))
            self._controller.add(name, control, self._settings_changed)
        idle = ("rival", "players") if counts == [1] else ()
        return ui.HBox([self.controls[name] for name in lists if name not in idle])

    def _export_form(self) -> Any:
        add, button = self._controller.add, self._controller.button
        line = ui.HTML(layout=ui.Layout(width="100%"))
        name = ui.Text(
            f"{self._job.ruleset.spec.name}-variant", description="Name", **sized("230px")
        )
        return ui.HBox(
            [
                add("file", name),
                add("format", ui.Dropdown(options=FORMATS, **sized("110px"))),
                button("export", "Export report", "download", self._export, line),
                line,
            ]
        )

    def _seats(self) -> list[Any]:
        first, rival, players = (self.controls[name].value for name in ("bot", "rival", "players"))
        return [self._roster.bots[name] for name in [first, *[rival or first] * (players - 1)]]

    def _offer_metrics(self, wanted: str | None = None) -> None:
        seats, control = self._seats(), self.controls["metric"]
        options = findings.headlines(len(seats), self._asked, mixed=len(set(seats)) > 1)
        names = list(options.values())
        if wanted is not None:
            wanted = next((name for name in names if name.startswith(f"{wanted}.")), wanted)
        chosen = one_of("headline metric", wanted, names) if wanted else control.value
        with self._controller.silently():
            control.options = options
            control.value = chosen if chosen in names else names[0]

    def _settings_changed(self) -> None:
        self._offer_metrics()
        self._ask()

    def _rules_changed(self) -> None:
        self.controls |= self._form.controls
        self._ask()

    def _reset(self) -> None:
        self._form.show(self._job.ruleset.options)
        self._rules_changed()

    def _job_under(self, ruleset: Ruleset) -> Job:
        lineup = Lineup.of(self._seats(), None, ruleset)
        schedule = replace(self._job.schedule, seats=lineup.seats)
        games = self.controls["games"].value
        return replace(
            self._job, ruleset=ruleset, lineup=lineup, schedule=schedule, games=games
        ).in_whole_deals()

    def _ask(self) -> None:
        """Take the question from the controls. From here on, no answer to another is shown."""
        self._question = None
        self._shown.add_class("gemsim-stale")
        self._show_work()
        base, options = self._job.ruleset, self._form.options()
        baseline = self._job_under(base)
        require_deals(
            baseline.games // baseline.schedule.games_per_deal, baseline.schedule.games_per_deal
        )
        variant = (
            self._job_under(base.spec.under(options))
            if options.changes_from(base.options)
            else None
        )
        self._question = Question(baseline, variant, self.controls["metric"].value, self._metrics)
        self._show_work(busy=True)
        if self._thread is None:
            self._thread = threading.Thread(target=self._work, daemon=True)
            self._thread.start()

    def _show_work(self, *, busy: bool = False, stopped: bool = False) -> None:
        self._bar.value = 0
        self._busy.layout.visibility = "visible" if busy else "hidden"
        self._again.layout.display = None if stopped else "none"

    def _cancel(self) -> None:
        if self._question is not None and not self._is_answered():
            self._question = None
            self._show_work(stopped=True)
            self._controller.say("Cancelled.")

    def _is_answered(self) -> bool:
        answer = self._answer
        return (
            answer is not None
            and answer.question is self._question
            and answer.games == answer.question.baseline.games
        )

    def _work(self) -> None:
        while True:
            with self._controller.lock:
                question = self._question
                if question is None or self._is_answered() or not self.comm:
                    self._thread = None
                    return
            time.sleep(SETTLING)
            if question is self._question:
                with self._controller.reporting():
                    self._work_on(question)

    def _work_on(self, question: Question) -> None:
        bar = Progress(
            lambda done: setattr(self._bar, "value", done), lambda: question is self._question
        )
        try:
            for answer in self._runner.answers(question, bar):
                bar.update(0)
                self._publish(answer)
        except Progress.Stopped:
            return
        except Exception:
            with self._controller.lock:
                if question is not self._question:
                    return
                self._question = None
                self._show_work(stopped=True)
            raise

    def _publish(self, answer: Answer) -> None:
        summary, figures = findings.summary(answer), findings.all_figures(answer)
        charts = findings.charts(answer)
        stills = "".join(map(as_image, charts))
        with self._controller.lock:
            if answer.question is not self._question:
                return
            self._answer, self._still = (
                answer,
                f"<div style='max-width:720px'>{summary}{stills}</div>",
            )
            self._summary.value, self._figures.value = summary, figures
            self._charts.svg = themed("".join(charts))
            self._code.value = f"<pre>{escaped(answer.code)}</pre>"
            self._shown.remove_class("gemsim-stale")
            if self.error is None:
                self._controller.main_line.value = ""
            if self._is_answered():
                self._show_work()

    def _current(self) -> Answer | None:
        """The answer on show, unless the controls have moved on from it."""
        answer = self._answer
        return None if "gemsim-stale" in self._shown._dom_classes else answer

    def _export(self) -> None:
        answer = self._current()
        if answer is None:
            raise GemsimError(NO_ANSWER)
        name, suffix = self.controls["file"].value.strip(), self.controls["format"].value
        made = report(answer.headline or answer.runs["baseline"])
        check = partial(checked_path, tables=made.tables)
        self._controller.save_as(name and name.removesuffix(suffix) + suffix, check, made.save)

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
        if (thread := self._thread) is not None:
            thread.join(timeout)
        return self

    def _latest(self) -> Answer:
        self.wait()
        answer = self._current()
        if answer is None:
            cause = str(self.error or "It was cancelled.").removeprefix(NO_ANSWER)
            raise GemsimError(f"{NO_ANSWER} {cause}".strip())
        return answer

    @property
    def result(self) -> Result:
        """The headline: a comparison, or while no rule is changed a measurement."""
        answer = self._latest()
        return answer.headline or answer.levels["baseline"]

    @property
    def table(self) -> pd.DataFrame:
        """The figures of every metric."""
        return self._latest().everything.table

    @property
    def runs(self) -> dict[str, Run]:
        """The games, as `"baseline"` and, once a rule is changed, `"variant"`."""
        return self._latest().runs

    @property
    def rules(self) -> dict[str, Any]:
        """How the controls differ from the baseline."""
        return self._form.options().changes_from(self._job.ruleset.options)

    @property
    def code(self) -> str:
        """The Python that gives what is shown."""
        return self._latest().code

    def _snapshot(self) -> dict[str, str]:
        return {} if self._answer is None else {"text/html": self._still}


def explore(
    game: GameLike,
    *,
    bots: BotsLike | None = None,
    players: int | None = None,
    games: int = 5_000,
    seed: int = 0,
    preset: str = "default",
    rules: RulesLike = None,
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
        metric: The headline, such as `"win_share"`, `"points_share"` or `"comeback"`.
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
    return Explorer(job, metric, metrics, checked_jobs(n_jobs))
