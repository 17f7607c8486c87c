"""Whether the figurine bonus of gems is too strong, against a stated limit."""

from collections.abc import Mapping

from gemsim.analysis.metrics import Selection, sample_metrics
from gemsim.runs.run import Run
from gemsim.stats.estimates import bonferroni, estimate
from gemsim.stats.verdicts import Judgement
from gemsim.studies.diagnosis.readings import FINE, PROBLEM, UNCLEAR, Range, percent
from gemsim.studies.diagnosis.sentences import with_players
from gemsim.studies.figurine_bonus import SHARE

QUESTION = "Is the figurine bonus too strong?"
ALLOWED, LEVEL = Range(most=0.5), 0.95
LIMIT = "The limit is half of all points, past which a bonus outweighs the rest of the game."


def bonus_answer(runs: Mapping[int, Run]) -> dict[str, Judgement]:
    """From a run for each player count. Other games have no such question."""
    if any(run.settings["game"] != "gems" for run in runs.values()):
        return {}
    sums = {n: sample_metrics(run, Selection.of("points_share")) for n, run in runs.items()}
    level = bonferroni(LEVEL, len(runs))
    shares = {n: estimate(found[SHARE], level) for n, found in sums.items() if SHARE in found}
    if not shares:
        return {}
    grades = {n: ALLOWED.grade(share) for n, share in shares.items()}
    counts = {
        grade: [n for n in grades if grades[n] == grade] for grade in (PROBLEM, UNCLEAR, FINE)
    }
    answers = {PROBLEM: "Yes", UNCLEAR: "Perhaps", FINE: "No"}
    said = [f"{answers[grade]}, {with_players(ns)}." for grade, ns in counts.items() if ns]
    if len(said) == 1 < len(shares):
        said = [f"{answers[next(iter(grades.values()))]}, whatever the number of players."]
    most = max(shares, key=lambda n: shares[n].estimate)
    share = percent(shares[most].estimate, ALLOWED.most)
    where = f" {with_players([most])}, where they give most" if len(shares) > 1 else ""
    text = " ".join([*said, f"Figurines give {share} of all points{where}.", LIMIT])
    verdict = "differs" if counts[PROBLEM] else "undecided" if counts[UNCLEAR] else "negligible"
    return {QUESTION: Judgement(text, verdict)}
