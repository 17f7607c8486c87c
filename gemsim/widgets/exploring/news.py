"""An answer in sentences: what changed most for the game, and what limits the figures."""

import math
from typing import Any

from gemsim.analysis import words
from gemsim.analysis.measure import SKILL_HIDES_SEATS
from gemsim.analysis.metrics import SHARE, selects
from gemsim.analysis.sources import POOR_SHARES
from gemsim.stats.verdicts import Judgement, overall
from gemsim.support.text import counted, sentence, uncapitalised
from gemsim.widgets.exploring.figures import ENDINGS, EVENTS, source_of
from gemsim.widgets.exploring.groups import (
    Line,
    all_groups,
    follows_price,
    games_of,
    is_about_winning,
    is_named,
    weight,
)
from gemsim.widgets.exploring.questions import BASELINE, Answer, Side

_HOW_IT_ENDS = ("outcome_rate", ENDINGS)


def _moves(line: Line, row: Any) -> str:
    """A figure before and after, as the picture writes them."""
    old, new = line.number(row.a), line.number(row.b)
    return sentence(words.from_to(row, old, new, rises=row.b > row.a, games=games_of(line.scale)))


def _lines_of(answer: Answer, side: Side) -> list[Line]:
    return [line for group in all_groups(answer) for line in group.lines if side.name in line.rows]


def finding(answer: Answer, side: Side) -> Judgement:
    """What a variant does to the headline, or without one, to the game."""
    lines, metric = _lines_of(answer, side), answer.question.metric
    if metric:
        return _of_headline([line for line in lines if selects(metric, line.key)], answer, side)
    weights = {line.key: weight(line.rows[side.name], answer, side) for line in lines}
    news = sorted((line for line in lines if weights[line.key]), key=lambda n: -weights[n.key])
    wins = [line for line in lines if is_about_winning(line.key, answer)]
    if not news:
        found = _without_news(lines, wins, side)
        so_far = f"So far, {uncapitalised(found.text)}"
        return found._replace(text=so_far) if answer.is_first_look else found
    said = [news[0], *_next_to(news, answer)]
    text = " ".join(_moves(line, line.rows[side.name]) for line in said)
    if {line.key for line in said}.isdisjoint(line.key for line in wins):
        text += f" {_of_wins(wins, side)}"
    return Judgement(text.strip(), "differs")


def _next_to(news: list[Line], answer: Answer) -> list[Line]:
    """What to say second: the like of the first that a changed rule names, or another metric."""
    first, *rest = news
    named = [
        line
        for line in rest
        if first.key.metric == EVENTS
        and is_named(line, answer)
        and source_of(line.key) == source_of(first.key)
    ]
    alike = _HOW_IT_ENDS if first.key.metric in _HOW_IT_ENDS else (first.key.metric,)
    return (named or [line for line in rest if line.key.metric not in alike])[:1]


def _of_wins(lines: list[Line], side: Side) -> str:
    wins = [(line, line.rows[side.name]) for line in lines]
    if moved := [(line, row) for line, row in wins if row.verdict == "differs"]:
        return _moves(*max(moved, key=lambda pair: round(abs(pair[1].estimate), 9)))
    if not wins:
        return ""
    if all(row.verdict == "negligible" for _, row in wins):
        return "The chances of winning stay within one percentage point."
    reach = 100 * max(max(-row.low, row.high) for _, row in wins)
    points = counted(math.ceil(reach), "percentage point")
    return f"The chances of winning may be the same, or may differ by up to {points}."


def _without_news(lines: list[Line], wins: list[Line], side: Side) -> Judgement:
    rows = [line.rows[side.name] for line in lines]
    verdict = overall(row.verdict for row in rows if not follows_price(row, side))
    opening = "The game plays the same." if verdict == "negligible" else "Nothing clearly changes."
    if any(row.verdict == "differs" for row in rows):
        opening = "Apart from the points themselves, nothing clearly changes."
    return Judgement(f"{opening} {_of_wins(wins, side)}".strip(), verdict)


def _of_headline(lines: list[Line], answer: Answer, side: Side) -> Judgement:
    """The row with most to say. Of equals, one that the changed rules name."""
    if not lines:
        return Judgement("These games have no such figure.", "undecided")
    verdict = overall(line.rows[side.name].verdict for line in lines)
    line = max(
        (line for line in lines if line.rows[side.name].verdict == verdict),
        key=lambda line: (
            round(abs(line.rows[side.name].estimate), 9),
            line.key.of in side.in_words().lower(),
        ),
    )
    row = line.rows[side.name]
    said = [_moves(line, row)]
    if verdict == "undecided":
        said += ["These games cannot tell whether it really changes.", words.what_settles(row)]
    elif verdict == "negligible":
        said.append("That is too little to matter.")
    else:
        others = (each for each in lines if each is not line and is_named(each, answer))
        clear = [each for each in others if each.rows[side.name].verdict == "differs"]
        said += [_moves(each, each.rows[side.name]) for each in _next_to([line, *clear], answer)]
    return Judgement(" ".join(filter(None, said)), verdict)


def also_changed(answer: Answer, side: Side) -> str:
    """The biggest news outside the headline."""
    metric = answer.question.metric.partition(".")[0]
    lines = [line for line in _lines_of(answer, side) if metric and line.key.metric != metric]
    line = max(lines, key=lambda line: weight(line.rows[side.name], answer, side), default=None)
    if line is None or not weight(line.rows[side.name], answer, side):
        return ""
    return f"Also changed: {_moves(line, line.rows[side.name])}"


def sample(answer: Answer) -> str:
    """How far the games have come, and who played them."""
    job = answer.question.baseline.job
    bots = " against ".join(job.lineup.names)
    seats = f"{job.players} players, {bots}" if job.players > 1 else bots
    if answer.is_first_look:
        return f"A first look, at {answer.games:,} of {job.games:,} games ({seats})."
    each = " each, on the same deals" if answer.question.variants else ""
    return f"{counted(answer.games, 'game')}{each} ({seats})."


def notes(answer: Answer) -> list[str]:
    """How the figures were made, with each run under its own name."""
    found = [] if answer.compared else [*answer.main.result.notes, *answer.main.notes]
    for name, figures in answer.compared.items():
        for note in [*figures.result.notes[1:], *figures.notes]:  # The first says what changed.
            found.append(note.replace("Run a:", f"{BASELINE}:").replace("Run b:", f"{name}:"))
    if len(answer.compared) > 1:
        found.append(
            "Each variant is judged against the baseline, and not against the others. The best of "
            "several looks better than it is, so confirm it with another seed."
        )
    return list(dict.fromkeys(found))


def cautions(answer: Answer) -> list[str]:
    """What must be read with the finding."""
    question, found = answer.question, list(answer.main.result.cautions)
    for figures in answer.compared.values():
        found += figures.result.cautions
    found += [doubt for side in question.sides for doubt in side.doubts]
    found += [note for note in notes(answer) if "move limit" in note]
    if question.metric.startswith(SHARE):
        found += [note for note in notes(answer) if POOR_SHARES in note]
    if question.metric == "win_share.seat" and len(set(question.baseline.job.lineup.seats)) > 1:
        found.append(SKILL_HIDES_SEATS)
    return list(dict.fromkeys(found))
