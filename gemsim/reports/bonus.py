"""Whether the figurine bonus of gems is too strong, against a stated limit."""

from gemsim.analysis.metrics import Selection, sample_metrics
from gemsim.stats.estimates import bonferroni, estimate
from gemsim.stats.verdicts import Judgement
from gemsim.studies.diagnosis.readings import FINE, PROBLEM, UNCLEAR, Range, percent
from gemsim.studies.diagnosis.result import Diagnosis, limits_of
from gemsim.studies.figurine_bonus import SHARE
from gemsim.support.text import as_percent, with_players

QUESTION = "Is the figurine bonus too strong?"
LEVEL = 0.95


def bonus_answer(diagnosis: Diagnosis) -> dict[str, Judgement]:
    """From its run at each player count. Other games have no such question."""
    runs, allowed = diagnosis.runs, Range(most=limits_of(diagnosis).figurines)
    if any(run.settings["game"] != "gems" for run in runs.values()):
        return {}
    sums = {n: sample_metrics(run, Selection.of("points_share")) for n, run in runs.items()}
    level = bonferroni(LEVEL, len(runs))
    shares = {n: estimate(found[SHARE], level) for n, found in sums.items() if SHARE in found}
    if not shares:
        return {}
    grades = {n: allowed.grade(share) for n, share in shares.items()}
    counts = {
        grade: [n for n in grades if grades[n] == grade] for grade in (PROBLEM, UNCLEAR, FINE)
    }
    answers = {PROBLEM: "Yes", UNCLEAR: "Perhaps", FINE: "No"}
    said = [f"{answers[grade]}, {with_players(ns)}." for grade, ns in counts.items() if ns]
    if len(said) == 1 < len(shares):
        said = [f"{answers[next(iter(grades.values()))]}, whatever the number of players."]
    most = max(shares, key=lambda n: shares[n].estimate)
    share = percent(shares[most].estimate, allowed.most)
    where = f" {with_players([most])}, where they give most" if len(shares) > 1 else ""
    limit = f"The limit is {as_percent(allowed.most)}."
    text = " ".join([*said, f"Figurines give {share} of all points{where}.", limit])
    verdict = "differs" if counts[PROBLEM] else "undecided" if counts[UNCLEAR] else "negligible"
    return {QUESTION: Judgement(text, verdict)}
