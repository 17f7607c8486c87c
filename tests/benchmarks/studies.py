"""Seconds for each study on all cores, with a warm cache. Arguments pick studies by name."""

import sys
import time
from functools import partial

from gemsim import studies
from tests.benchmarks.report import Report

STUDIES = {
    "figurines": studies.figurines,
    "wild_rounds": studies.wild_rounds,
    "spider_scoring": studies.spider_scoring,
    "seat_advantage": partial(studies.seat_advantage, "gems"),
    "luck_and_skill": partial(studies.luck_and_skill, "gems"),
}


def main():
    report = Report()
    for name in sys.argv[1:] or STUDIES:
        STUDIES[name](quick=True, progress=False)  # Compiles.
        for quick, limit in ((True, 10), (False, 75)):
            start = time.perf_counter()
            study = STUDIES[name](quick=quick, progress=False)
            report.figure(
                f"{name}{', quick' * quick}", time.perf_counter() - start, "s", at_most=limit
            )
        print(f"\n{study}\n")
    report.finish()


if __name__ == "__main__":
    main()
