"""How often the fitted skill's interval holds the truth, on sheets that bots of known skill made.

Each sheet is new. The bots' games at the tried skills are played afresh for every few sheets.
"""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np

import gemsim
from gemsim.analysis.playtests import skill
from gemsim.analysis.playtests.records import Record, Seat
from gemsim.analysis.playtests.side_by_side import side_by_side
from gemsim.analysis.playtests.stand_ins import StandIns, setups_of
from gemsim.bots import Casual
from gemsim.runs.batch import play
from gemsim.runs.execute import Execution
from gemsim.runs.job import Job
from tests.benchmarks.report import Report
from tests.plain.examples import ShutTheBox

ALARM_SHEETS = 5  # Of each round. Each needs games of its own fitted bot.
QUIET = Execution.of(1, False)


def sheets(game, tables, skills, count, seed):
    """Sheets with a game for each of `tables`, which name the group in each seat."""
    found = [[] for _ in range(count)]
    for at, table in enumerate(dict.fromkeys(tables)):
        bots = [Casual(skill=skills[group], name=group) for group in table]
        games = count * tables.count(table)
        job = Job.of(game, bots=bots, seed=1000 * seed + at, rotate=False, log_moves=False)
        job.prepare(1)
        played = play(job, range(games))
        for number in range(games):
            points = [
                {s: p[number, seat] for s, p in played.points.items()} for seat in range(len(table))
            ]
            seats = map(Seat, played.scores[number], table, table, points)
            found[number % count].append(Record("", str(number), list(seats)))
    return found


def coverage(game, tables, rounds, each, seed=0):
    """For each group, whether each sheet's interval held its skill. Also each false alarm.

    A round draws new skills from all of 0 to 1, and has `each` sheets.
    """
    rng, names, found = np.random.default_rng(seed), sorted(set("".join(tables))), defaultdict(list)
    for at in range(rounds):
        truths = [(at + rng.random()) / rounds, *rng.random(len(names) - 1)]
        job, stand_ins = Job.of(game, seed=seed + at, log_moves=False), None
        for records in sheets(game, tables, dict(zip(names, truths, strict=True)), each, at + 1):
            setups = setups_of(job, records, names, None)
            stand_ins = stand_ins or StandIns(setups, 12 * len(tables), QUIET, QUIET.bar(1, ""))
            stand_ins.setups = setups
            fits = [skill.of_all(stand_ins, len(names))]
            if len(names) > 1:
                fits = skill.of_groups(stand_ins, len(names), fits[0].estimate)
            for fit, truth in zip(fits, truths, strict=True):
                found["covered"].append(holds(fit, truth))
                found["width"].append(fit.high - fit.low)
            if len(found["alarm"]) < ALARM_SHEETS * (at + 1):
                (games,) = stand_ins.play([[fit.estimate for fit in fits]], times=4)
                table = side_by_side(setups, games, names, "fitted", at)
                found["alarm"].append((table.verdict == "differs").any())
    return found


def holds(fit, truth):
    """Skills are given to two decimals."""
    return not fit.miss and fit.low <= round(truth, 2) <= fit.high


def coverage_by_moves(game, players, games, trials):
    """The same for the skill that is fitted to the moves of saved games."""
    job, found = Job.of(game, players=players, log_moves=False), defaultdict(list)
    for at in range(trials):
        truth = (at + 0.5) / trials
        run = gemsim.simulate(
            game,
            Casual(skill=truth),
            players=players,
            games=games,
            seed=at,
            n_jobs=1,
            progress=False,
        )
        blank = Record("", "", [Seat(0)] * players)
        records = [replace(blank, saved=run.replay(number)) for number in range(games)]
        fit = skill.of_moves(setups_of(job, records, [""], None))[0]
        found["covered"].append(holds(fit, truth))
        found["width"].append(fit.high - fit.low)
    return found


CASES = {
    "gems, 12 games": lambda: coverage("gems", ["aa"] * 12, 50, 20),
    "gems, 3 games": lambda: coverage("gems", ["aa"] * 3, 50, 20),
    "gems, 50 games of 2 to 4": lambda: coverage(
        "gems", ["aa"] * 20 + ["aaa", "aaaa"] * 15, 12, 40
    ),
    "gems, 12 games of two groups": lambda: coverage("gems", ["ab", "ba"] * 6, 30, 15),
    "pavilion, 8 games": lambda: coverage("pavilion", ["aa"] * 8, 20, 25),
    "spider, 12 games": lambda: coverage("spider", ["a"] * 12, 12, 40),
    "shut-the-box, 12 games": lambda: coverage(ShutTheBox, ["a"] * 12, 12, 35),
    "moves in 2 games of gems": lambda: coverage_by_moves("gems", 2, 2, 300),
    "moves in 1 game of pavilion": lambda: coverage_by_moves("pavilion", 2, 1, 150),
    "moves in 2 games of spider": lambda: coverage_by_moves("spider", 1, 2, 150),
    "moves in 8 games of shut-the-box": lambda: coverage_by_moves(ShutTheBox, 1, 8, 150),
}


def main(words):
    report = Report()
    for name, case in CASES.items():
        if all(word in name for word in words):
            found = case()
            covered, alarms = found["covered"], found["alarm"]
            note = f"of {len(covered):,} intervals, median width {np.median(found['width']):.2f}"
            report.figure(f"{name}: covered", 100 * np.mean(covered), "%", at_least=93, note=note)
            if alarms:
                note = f"of {len(alarms):,} sheets"
                report.figure(f"{name}: a false gap", 100 * np.mean(alarms), "%", note=note)
    report.finish()


if __name__ == "__main__":
    main(sys.argv[1:])
