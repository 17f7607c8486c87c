"""The reports on a position's moves, on a reviewed game, and on the decisions of a run."""

from functools import partial

from gemsim.analysis import recipes
from gemsim.analysis.ranking import Ranking
from gemsim.analysis.results import Result, call_of, readable, rows_of
from gemsim.analysis.review import Review, mistake_in_words, turn_in_words
from gemsim.analysis.stakes import Stakes
from gemsim.analysis.words import about
from gemsim.play.base import find_move, headline
from gemsim.play.game import Game, rewound
from gemsim.play.pictures import picture
from gemsim.reports.appendix import appendix, game_appendix
from gemsim.reports.chapters import chart
from gemsim.reports.document import Block, Chapter, Document, Figure, Items, Table, Text
from gemsim.reports.subjects import IN_FORCE
from gemsim.stats.verdicts import Judgement, overall
from gemsim.support.text import capital

MOST_BOARDS = 3


def _board(game: Game, best: str, caption: str) -> Figure:
    advised, status = find_move(game, best), f"In green: {best}"
    return Figure(partial(picture, game, advised=advised, playable=True, status=status), caption)


def review_blocks(result: Review) -> list[Block]:
    """The curve, the turning points, and the costliest mistakes on their boards."""
    game = result.game
    first_ply = game.ply - len(game.history)
    found: list[Block] = [chart(result.plot, for_phones=True)]
    if turns := [turn_in_words(result, row) for row in rows_of(result.turning_points)]:
        found += [Text("Turning points", "heading"), Items(turns)]
    if mistakes := rows_of(result.mistakes.head(MOST_BOARDS)):
        found.append(Text("The costliest mistakes", "heading"))
    for row in mistakes:
        before = rewound(game, row.ply - first_ply)
        found.append(_board(before, row.best, mistake_in_words(result, row)))
    return [*found, Table("review", result.table, readable(result), charted=True)]


def _last_lines(result: Result, title: str | None) -> list[str]:
    named = {} if title is None else {"title": title}
    last = recipes.call("report", recipes.Name("result"), "report.html", **named)
    return [f"result = {call_of(result)}", last]


def _of_game(
    result: Ranking | Review,
    heading: str,
    findings: dict[str, Judgement],
    chapter: Chapter,
    title: str | None,
) -> Document:
    game = result.game
    lines = [f"game = gemsim.from_dict({rewound(game, 0).to_dict()!r})"]
    if moves := [*map(str, game.history)]:
        lines += [f"for move in {moves!r}:", "    game.play(move)"]
    code = recipes.script_of(game.name, (), *lines, *_last_lines(result, title))
    body = [chapter, game_appendix(game, {IN_FORCE: game.rules}, code)]
    subtitle = f"{capital(headline(game))}."
    return Document(heading, subtitle, findings, body, code, result.notes, result.cautions)


def of_ranking(result: Ranking, title: str | None) -> Document:
    """A position, and what its moves are worth."""
    close = set(result.table.verdict) - {"best", "worse"}
    judged = overall(close) if close else "differs"
    blocks: list[Block] = [
        _board(result.game, result.table.move[0], "The position, with the move that did best."),
        chart(result.plot),
        Table("moves", result.table, readable(result), charted=True),
    ]
    findings = {"Is one move clearly best?": Judgement(result.finding, judged)}
    heading = f"A position of {result.game.name}"
    return _of_game(result, heading, findings, Chapter("The moves", blocks), title)


def of_review(result: Review, title: str | None) -> Document:
    """How one game was won and lost."""
    verdicts = result.table.verdict.replace(
        {"mistake": "differs", "worse": "undecided", "best": "negligible", "forced": "negligible"}
    )
    findings = {"Were there clear mistakes?": Judgement(result.finding, overall(verdicts))}
    chapter = Chapter("The course of the game", review_blocks(result))
    return _of_game(result, f"A game of {result.game.name} reviewed", findings, chapter, title)


def of_stakes(result: Stakes, title: str | None) -> Document:
    """How many of a run's decisions matter."""
    run = result.run
    code = recipes.script([run], f"run = {recipes.run_code(run)}", *_last_lines(result, title))
    blocks: list[Block] = [chart(result.plot), Table("stakes", result.table, readable(result))]
    judged = "differs" if result.table.low[0] > 0 else "undecided"
    return Document(
        f"The decisions in {run.settings['game']}",
        about(run),
        {"Do decisions matter?": Judgement(result.finding, judged)},
        [Chapter("The evidence", blocks), appendix([run], {IN_FORCE: run.settings["rules"]}, code)],
        code,
        result.notes,
        result.cautions,
    )
