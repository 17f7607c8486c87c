"""How long a designer waits, beside release 0.1.0: `python -m tests.benchmarks.waiting [PART ...]`.

Each timing is of a fresh Python. The release and this checkout take turns, and a figure is the
median of the turns' own ratios, so a busy moment on the machine favours neither.
"""

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from gemsim.core.registry import BUILT_IN
from tests.benchmarks.report import Report
from tests.helpers import ROOT

RELEASE = "77a2032"
QUICK_TURNS = 5  # For each round, where a turn takes only seconds.

FIRST_ANSWER = """
import sys, gemsim
gemsim.measure(gemsim.simulate(sys.argv[1], "heuristic", games=1000, progress=False))
"""
RATES = """
import sys, time, gemsim
game, bot, games = sys.argv[1:]
gemsim.simulate(game, bot, games=int(games) // 10, n_jobs=1, progress=False)
start = time.perf_counter()
run = gemsim.simulate(game, bot, games=int(games), n_jobs=1, progress=False)
seconds = time.perf_counter() - start
print(len(run) / seconds, run.games.moves.sum() / seconds)
"""


class Checkout:
    """One version of the package, with a compile cache and a working folder of its own."""

    def __init__(self, source, folder):
        self.source, self.folder = source, folder
        compileall.compile_dir(source / "gemsim", quiet=1)  # As installing does.
        folder.mkdir()

    def emptied(self):
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        return self

    def python(self, *arguments):
        paths = {"PYTHONPATH": str(self.source), "NUMBA_CACHE_DIR": str(self.folder / "cache")}
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.folder, env=os.environ | paths, capture_output=True, check=False
        )
        if done.returncode:
            raise SystemExit(done.stderr.decode())
        return done.stdout

    def seconds(self, *arguments):
        start = time.perf_counter()
        self.python(*arguments)
        return time.perf_counter() - start

    def rates(self, game, bot, games):
        """Logged games and moves a second, on one core."""
        return [*map(float, self.python("-c", RATES, game, bot, games).split())]


def compare(report, what, turns, unit, **target):
    """Each turn is a figure of the release and then one of this checkout."""
    before, now = np.transpose(turns)
    note = f"{np.median(before):,.1f} {unit} then, {np.median(now):,.1f} now"
    report.figure(what, np.median(now / before), "x", note=note, **target)


def whole_report(report, both, rounds):
    command = ("-m", "gemsim", "report", "gems")
    turns = [[each.emptied().seconds(*command) for each in both] for _ in range(rounds)]
    compare(report, "gemsim report gems, empty cache", turns, "s", at_most=0.5)


def first_answer(report, both, rounds):
    for game in BUILT_IN:
        command = ("-c", FIRST_ANSWER, game)
        cold = [[each.emptied().seconds(*command) for each in both] for _ in range(rounds)]
        compare(report, f"{game}: 1,000 games measured, empty cache", cold, "s", at_most=0.6)
        warm = [[each.seconds(*command) for each in both] for _ in range(QUICK_TURNS * rounds)]
        compare(report, f"{game}: 1,000 games measured, warm cache", warm, "s", at_most=0.7)


def heuristic(report, both, rounds):
    for game, games in (("gems", 8000), ("pavilion", 2000)):
        turns = [
            [each.rates(game, "heuristic", games)[0] for each in both]
            for _ in range(QUICK_TURNS * rounds)
        ]
        compare(report, f"{game}: games a second of heuristic", turns, "games/s", at_least=1.5)


def logged(report, both, rounds):
    from tests.benchmarks.speed import GAMES, openspiel

    for game, (*_, games) in GAMES.items():
        turns = [
            [
                both[0].rates(game, "random", games)[1],
                openspiel(),
                both[1].rates(game, "random", games)[1],
            ]
            for _ in range(QUICK_TURNS * rounds)
        ]
        before, peer, now = np.transpose(turns)
        note = f"{np.median(before / peer):.1f} then, {np.median(now):,.0f} moves/s now"
        what = f"{game}: logged random play over OpenSpiel"
        report.figure(what, np.median(now / peer), "x", at_least=30, note=note)


PARTS = {"report": whole_report, "answer": first_answer, "heuristic": heuristic, "logged": logged}


def unpacked(folder):
    archive = folder / "release.zip"
    subprocess.run(["git", "archive", "-o", archive, RELEASE, "gemsim"], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, folder / "release")
    return folder / "release"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--rounds", type=int, default=1, help="one takes about ten minutes")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    report = Report()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        both = Checkout(unpacked(folder), folder / "then"), Checkout(ROOT, folder / "now")
        for part in arguments.parts or PARTS:
            PARTS[part](report, both, arguments.rounds)
    report.finish()


if __name__ == "__main__":
    main()
