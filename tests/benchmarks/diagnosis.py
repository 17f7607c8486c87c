"""Whether diagnoses hold over many seeds: `python -m tests.benchmarks.diagnosis [SEEDS]`."""

import sys

from tests.benchmarks.report import Report
from tests.studies.flawed import FLAWS
from tests.studies.test_diagnose import diagnose, problems

GAMES = 2_400


def main(seeds):
    report = Report()
    alarms = [not problems(diagnose(seed=seed, games=GAMES)).empty for seed in range(4 * seeds)]
    note = f"{sum(alarms)} of {len(alarms)}"
    report.figure(
        "sound twin: a problem is found", 100 * sum(alarms) / len(alarms), "%", at_most=5, note=note
    )
    for check, (rules, subjects) in FLAWS.items():
        found = confirmed = held = 0
        for seed in range(seeds):
            result = diagnose(rules=rules, seed=seed, games=GAMES, fix=True)
            first = result.table.iloc[0]
            found += (first.check, first.grade) == (check, "problem") and first.of in subjects
            for fix in result.fixes[result.fixes.confirmed].itertuples():
                again = diagnose(rules=rules | fix.rules, seed=1_000 + seed, games=GAMES)
                confirmed += 1
                held += fix.check not in set(problems(again).check)
        report.figure(f"{check}: is the first problem", found, f"of {seeds}", at_least=seeds)
        report.figure(
            f"{check}: confirmed fixes that hold", held, f"of {confirmed}", at_least=confirmed
        )
    report.finish()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10)
