"""The explorer's top row: the headline, who plays, and how many games."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import ipywidgets as ui

from gemsim.analysis import words
from gemsim.analysis.definitions import METRICS
from gemsim.errors import GemsimError
from gemsim.experiments.stages import check_enough
from gemsim.runs.job import Job
from gemsim.support.checks import one_of
from gemsim.support.text import capital
from gemsim.widgets.controller import Controller
from gemsim.widgets.exploring.figures import EVENTS
from gemsim.widgets.exploring.questions import OVERVIEW
from gemsim.widgets.panel import sized
from gemsim.widgets.seats import Roster

SIZES = (200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000, 200_000)
SAME = ""


def headlines(
    players: int, asked: Sequence[str], sources: Sequence[str], *, mixed: bool
) -> dict[str, str]:
    """What can be shown, by its label. `sources` are those whose events have details."""
    found = {"Win share by bot": "win_share.bot"} if mixed else {}
    found |= {"Win share by seat": "win_share.seat"} if players > 1 else {}
    for source in sources:
        found[f"{capital(words.subject('source', source))}, one by one"] = f"{EVENTS}.{source}"
    found |= {"Mean score": "score.game", "Points by source": "points_share"}
    found |= {"How games end": "outcome_rate"} if players == 1 else {"Score by seat": "score.seat"}
    found["All that scores, one by one"] = EVENTS
    for name, metric in METRICS.items():
        is_listed = name == "outcome_rate" or any(v.startswith(name) for v in found.values())
        if not is_listed and name != "win_share" and (players > 1 or not metric.needs_rivals):
            found[metric.label.capitalize()] = name
    labels = {name: label for label, name in found.items()}
    return {"What changes most": OVERVIEW} | {labels.get(n, n): n for n in asked} | found


class Settings:
    """Lists that join the controls of `controller`. Using one calls `changed`."""

    def __init__(
        self,
        controller: Controller,
        job: Job,
        metric: str | None,
        asked: Sequence[str],
        changed: Callable[[], None],
    ) -> None:
        self._controller, self._job, self._changed = controller, job, changed
        self._asked, self._roster = list(asked), Roster(job.ruleset)
        self._sources = list(job.ruleset.spec.details_of)
        names = [self._roster.add(job.lineup.bots[at]) for at in job.lineup.seats]
        if len(set(names[1:])) > 1:
            raise GemsimError("The explorer seats one bot, or one bot against copies of another.")
        bots, counts = list(self._roster.bots), list(job.ruleset.spec.players)
        sizes = [(f"{size:,}", size) for size in sorted({*SIZES, job.games})]
        rival = SAME if names[-1] == names[0] else names[-1]
        lists = {
            "metric": ("Show", [], None, "250px"),
            "bot": ("Bot", bots, names[0], "150px"),
            "rival": ("against", [("itself", SAME), *zip(bots, bots, strict=True)], rival, "170px"),
            "players": ("Players", counts, job.players, "110px"),
            "games": ("Games", sizes, job.games, "145px"),
        }
        self._lists = {
            name: ui.Dropdown(options=options, value=value, description=label, **sized(width))
            for name, (label, options, value, width) in lists.items()
        }
        for name, control in self._lists.items():
            controller.add(name, control, self._used)
        idle = ("rival", "players") if counts == [1] else ()
        self.box = ui.HBox([control for name, control in self._lists.items() if name not in idle])
        if isinstance(metric, str) and metric.startswith(f"{EVENTS}."):
            self._asked.append(metric)
        self._offer(metric or next(iter(asked), None))

    @property
    def metric(self) -> str:
        """The headline."""
        return str(self._lists["metric"].value)

    def _seats(self) -> list[Any]:
        first, rival, players = (self._lists[name].value for name in ("bot", "rival", "players"))
        return [self._roster.bots[name] for name in [first, *[rival or first] * (players - 1)]]

    def job(self) -> Job:
        """The baseline's games."""
        seats = self._seats()
        job = self._job.with_bots(seats, players=len(seats))
        job = replace(job, games=self._lists["games"].value).in_whole_deals()
        check_enough(job)
        return job

    def meet(self, sources: Sequence[str]) -> None:
        """Offer the details of these sources too, which only the games could tell of."""
        if new := [source for source in sources if source not in self._sources]:
            self._sources += new
            self._offer()

    def _used(self) -> None:
        self._offer()
        self._changed()

    def _offer(self, wanted: str | None = None) -> None:
        seats, control = self._seats(), self._lists["metric"]
        options = headlines(len(seats), self._asked, self._sources, mixed=len(set(seats)) > 1)
        names, chosen = list(options.values()), control.value
        if wanted is not None and wanted not in names:
            wanted = next((name for name in names if name.startswith(f"{wanted}.")), wanted)
        if wanted is not None:
            chosen = one_of("headline metric", wanted, names[1:])
        with self._controller.silently():
            if [*options.items()] != [*dict(control.options).items()]:
                control.options = options
            control.value = chosen if chosen in names else OVERVIEW
