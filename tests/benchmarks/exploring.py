"""The seconds from moving an explorer's control to its first answer, with a warm cache."""

import statistics
import threading
import time

import gemsim
from tests.benchmarks.report import Report

SLIDERS = {"gems": "figurine_points", "pavilion": "window", "spider": "run_points"}


def first_answer(explorer, name, value):
    shown = threading.Event()
    explorer._summary.observe(lambda _: shown.set(), "value")
    start = time.perf_counter()
    explorer.controls[f"rules.{name}"].value = value
    shown.wait()
    seconds = time.perf_counter() - start
    explorer.wait()
    return seconds


def main():
    report = Report()
    for game, name in SLIDERS.items():
        explorer = gemsim.widgets.explore(game).wait()
        median = statistics.median(first_answer(explorer, name, value) for value in range(6, 11))
        report.figure(f"{game}: first answer", median, "s", at_most=1)
    report.finish()


if __name__ == "__main__":
    main()
