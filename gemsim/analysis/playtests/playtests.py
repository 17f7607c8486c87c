"""`playtests`: set real games beside simulated ones, and fit a bot to the people."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from gemsim.analysis import recipes
from gemsim.analysis.parts import Array
from gemsim.analysis.playtests import sentences, skill
from gemsim.analysis.playtests.doubts import review_sheet
from gemsim.analysis.playtests.gathering import Source, gather
from gemsim.analysis.playtests.pace import pace_of
from gemsim.analysis.playtests.records import as_table
from gemsim.analysis.playtests.result import Likeness, Playtests
from gemsim.analysis.playtests.sentences import FITTED, TESTERS
from gemsim.analysis.playtests.side_by_side import side_by_side
from gemsim.analysis.playtests.stand_ins import Scores, StandIns, setups_of, sources_of
from gemsim.analysis.results import keep_call, rows_of
from gemsim.bots.casual import USUAL_SKILL
from gemsim.bots.lineup import default_bot
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.errors import warn
from gemsim.runs.execute import Execution
from gemsim.runs.job import Job
from gemsim.stats.fitting import Fit
from gemsim.support.checks import one_or_several, whole
from gemsim.support.text import listed, shown

MOST_GAMES = 100_000
CLOSER = 4  # The bots that are set beside the testers play so many times the games of a trial.
NOTE = (
    "Bots replayed the same tables. A bot's range is where its figure falls in so few games, and "
    "all its ranges hold together 95% of the time. A spread is a standard deviation. A gap under "
    "a tenth is too small to matter. A skill's 95% interval is about these testers alone."
)


def playtests(
    source: Source | Sequence[Source],
    game: GameLike,
    *,
    preset: str = "default",
    rules: RulesLike = None,
    versions: Mapping[str, RulesLike | type] | None = None,
    groups: Mapping[str, str] | None = None,
    games: int | None = None,
    seed: int = 0,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Playtests:
    """Find out whether the bots play like your testers, and get a bot that does.

    Args:
        source: A score sheet as a CSV or XLSX file or a DataFrame, a saved game, a folder of saved
            games, or a list of those. A sheet has the columns `game`, `seat` and `score`, or else
            a row for each game and a column for each seat. It may also have `player`, `group`,
            `date`, `minutes`, `version` and a column for each source of points.
        game: A `Prototype` class, or a game's name, such as `"gems"`.
        preset: The named set of options under which the games on a sheet were played.
        rules: Options that override the preset, as a mapping or a TOML or JSON file.
        versions: For each label in the column `version`, the options that it changes, or its own
            `Prototype` class.
        groups: The group of some players, such as `{"Ann": "child"}`, if the sheet has none.
        games: How many games the bots play at each skill that is tried. By default about 600,
            and fewer of a slow game.
        seed: Decides the bots' deals and luck.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        progress: Whether to show a progress bar.

    Returns:
        The `Playtests`, with the figures in `table`, the fitted `bot`, the `bots` of the groups,
        and the metric `minutes`.

    Examples:
        >>> import gemsim, pandas as pd
        >>> sheet = pd.DataFrame({"Player 1": [31, 24, 29], "Player 2": [22, 30, 27]})
        >>> tests = gemsim.playtests(sheet, "gems", games=60, progress=False)
        >>> gemsim.simulate("gems", tests.bot, games=20, progress=False)
        <Run of 20 gems games, testers v testers, seed 0>
    """
    job = Job.of(game, seed=seed, preset=preset, rules=rules, log_moves=False)
    games = None if games is None else whole("games", games, 1, MOST_GAMES)
    execution, name = Execution.of(n_jobs, progress), job.ruleset.spec.name
    sheet = gather(source, job.ruleset, sources_of(job), groups)
    people = [seat for record in sheet.records for seat in record.seats if seat.bot is None]
    names = list(dict.fromkeys(seat.group for seat in people))
    setups = setups_of(job, sheet.records, names, versions)
    with execution.bar(1, "playtests") as bar:
        stand_ins = StandIns(setups, games, execution, bar)
        bar.total = stand_ins.games * (skill.trials_for(len(names)) + 2 * CLOSER)
        table, likeness, said, doubts = _compared(stand_ins, names, default_bot(job.ruleset), seed)
    for doubt in doubts:
        warn(doubt)
    notes = [*sheet.notes, *doubts, NOTE]
    if sheet.unread:
        notes.append(f"These columns were not read: {listed([*map(shown, sheet.unread[:12])])}.")
    result = Playtests(name, as_table(sheet.records), table, likeness, " ".join(said), notes)
    fits = [likeness.everyone, *likeness.groups.values()]
    result.cautions = [*sentences.advice(fits), *sentences.limits(table, setups)]
    given = {"versions": versions, "groups": groups, "games": games, "seed": seed or None}
    kept = {key: value for key, value in given.items() if value is not None}
    spelled = recipes.spelled_out(name, preset, rules)
    keep_call(result, recipes.call("playtests", _as_code(source), name, **spelled, **kept))
    return result


def _as_code(source: Any) -> Any:
    is_stored = all(isinstance(item, str | os.PathLike) for item in one_or_several(source))
    return source if is_stored else recipes.Name("your_playtests")


def _settled(fits: list[Fit]) -> list[Fit]:
    """Where any skills would do, the best are mere chance. One that is known holds the others."""
    is_chance = all(map(sentences.is_vague, fits))
    return [fit._replace(estimate=USUAL_SKILL) for fit in fits] if is_chance else fits


def _compared(
    stand_ins: StandIns, names: list[str], usual: str, seed: int
) -> tuple[pd.DataFrame, Likeness, list[str], list[str]]:
    """The table, what was fitted, the sentences of the finding, and the doubts about the sheet."""
    setups, count = stand_ins.setups, len(names)
    (everyone,) = _settled([skill.of_all(stand_ins, count)])
    fits = skill.of_groups(stand_ins, count, everyone.estimate) if count > 1 else [everyone]
    groups = {name: fit for name, fit in zip(names, _settled(fits), strict=True) if name}
    rows = [(TESTERS, "scores", everyone), *((name, "scores", fit) for name, fit in groups.items())]
    said = sentences.of_skills(everyone, groups if count > 1 else {})
    if moved := skill.of_moves(setups):
        fit = moved[0]
        agrees = fit.low <= everyone.high and everyone.low <= fit.high
        is_used = (
            all(record.saved for setup in setups for record in setup.records)
            and not (fit.miss or everyone.miss)
            and everyone.low <= fit.estimate <= everyone.high
            and fit.high - fit.low < everyone.high - everyone.low
        )
        rows.append((TESTERS, "moves", fit))
        said.append(sentences.of_moves(*moved, agrees=agrees, is_used=is_used))
        everyone = fit if is_used else everyone
    skills = [fit.estimate for fit in groups.values()] or [everyone.estimate]
    games = dict(
        zip((usual, FITTED), stand_ins.play([[1] * count, skills], times=CLOSER), strict=True)
    )
    doubts = review_sheet(setups, list(games.values()))
    tables = [side_by_side(setups, played, names, bot, seed) for bot, played in games.items()]
    is_fitted = tables[1].metric.isin(["score", "group_score"]) & (tables[1].verdict != "differs")
    tables[1].loc[is_fitted, ["verdict", "games_needed"]] = FITTED, pd.NA
    table = pd.concat(tables, ignore_index=True)
    pace = pace_of(setups, games[FITTED])
    said = [sentences.against_usual(rows_of(table)[0], setups), *said, sentences.likeness(table)]
    scores = {TESTERS: _scores([setup.people for setup in setups])}
    scores |= {"fitted bot": _scores(games[FITTED]), "default bot": _scores(games[usual])}
    fitted = pd.DataFrame(
        [(group, basis, *fit[:3], not fit.miss) for group, basis, fit in rows],
        columns=["group", "basis", "estimate", "low", "high", "fits"],
    )
    fitted.loc[~fitted.fits, ["low", "high"]] = np.nan
    said += [pace.text] if pace else []
    return table, Likeness(everyone, groups, fitted, pace, scores), [*filter(None, said)], doubts


def _scores(tables: Sequence[Scores]) -> Array:
    return np.concatenate([games.scores[games.groups >= 0] for games in tables])
