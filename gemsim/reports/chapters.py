"""The chapters that one run, a tournament or a study fills."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from gemsim.analysis import run_charts, words
from gemsim.analysis.definitions import USUAL
from gemsim.analysis.measure import (
    WON,
    Measurement,
    against_fair,
    even_share,
    seat_finding,
)
from gemsim.analysis.metrics import Selection, sample_metrics
from gemsim.analysis.notable import KINDS, notable
from gemsim.analysis.results import readable, readable_estimates, rows_of
from gemsim.analysis.sources import where_from
from gemsim.errors import GemsimError
from gemsim.experiments.tournament import Tournament, closest_pair
from gemsim.play.base import ruleset_in, state_in
from gemsim.play.game import Game, from_dict, rewound, score_track
from gemsim.play.pictures import picture, seat_names
from gemsim.plots import images
from gemsim.plots.phones import narrowed
from gemsim.reports.document import Block, Chapter, Figure, Table, Text
from gemsim.runs.run import Run, seated_in, store_of
from gemsim.stats.verdicts import RATE_TOLERANCE, Judgement, verdict
from gemsim.studies.study import Study, sections_of
from gemsim.support.numbers import (
    PERCENT,
    fair_share,
)
from gemsim.support.text import counted, sentence

SEATS = "Does a seat have an edge?"
WINS = ("win_share", "score", "outcome_rate")
CLOSENESS = tuple(name for name in USUAL if name not in (*WINS, "points_share"))


def chart(plot: Callable[[], Axes], *, for_phones: bool = False) -> Figure:
    """A chart as a block. On a phone it scrolls sideways, unless it is drawn a second time."""
    narrow = (lambda: images.as_svg(narrowed(images.drawn(plot)))) if for_phones else None
    return Figure(lambda: images.as_svg(images.drawn(plot)), is_chart=True, draw_narrow=narrow)


def figures(name: str, measured: Measurement, metrics: Sequence[str]) -> Table:
    """The table of some metrics."""
    rows = measured.table[measured.table.metric.isin(metrics)].reset_index(drop=True)
    text = readable_estimates(rows)
    return Table(name, rows, text.loc[:, (text != "").any()], charted=True)


def _said(measured: Measurement, metric: str, by: str = "game") -> dict[str, str]:
    rows = rows_of(measured.table)
    return {row.of: words.brief(row) for row in rows if (row.metric, row.by) == (metric, by)}


def _side(run: Run) -> str:
    return "team that" if store_of(run).teams else "player who"


def _rounds(run: Run) -> str:
    return "remaining rounds" if store_of(run).start else "rounds"


def winners(measured: Measurement) -> Chapter:
    """Who wins, or in a solitaire how games end."""
    is_one_side = len(store_of(measured.run).sides) == 1
    blocks: list[Block] = [Text(measured.finding), chart(measured.plot)]
    blocks += [figures("wins", measured, WINS)]
    return Chapter("How games end" if is_one_side else "Seats", blocks)


def run_findings(measured: Measurement) -> dict[str, Judgement]:
    """What one run can say of its bots, its seats and its comebacks."""
    run, settings = measured.run, measured.run.settings
    players, is_mixed = settings["players"], len(set(settings["bots"])) > 1
    sums, found = sample_metrics(run, Selection.of("win_share")), {}
    if len(store_of(run).sides) == 1:
        wins = ("win_share", "bot") if players == 1 else WON
        (row,) = (r for r in rows_of(measured.table) if r[: len(wins)] == wins)
        judged = verdict(row.low, row.high, RATE_TOLERANCE)
        return {"Can it be won?": Judgement(measured.finding, judged)}
    fair = even_share(run, (value for key, value in sums.items() if key.by == "seat"))
    if is_mixed:
        bots = {key: value for key, value in sums.items() if key.by == "bot"}
        best = max(bots, key=lambda key: bots[key].value)
        intervals, verdicts = against_fair(bots, fair, measured.level)
        (value, low, high, _), judged = intervals[best], verdicts[best]
        share = PERCENT.brief(value, low, high, fair=fair)
        text = f"The bot {best.of} wins {share} of games, where {fair_share(fair)} would be even."
        if judged == "undecided":
            text += " That gap may be chance."
        if not settings["rotate"]:
            text += " The bots kept their seats, so bot and seat cannot be told apart."
        found["Is one bot stronger?"] = Judgement(text, judged)
    if settings["rotate"] or not is_mixed:
        seats = {key: value for key, value in sums.items() if key.by == "seat"}
        found[SEATS] = seat_finding(run, seats, measured.level)
    for row in rows_of(measured.table[measured.table.metric == "comeback"]):
        fair *= players / len(store_of(run).sides)
        early = "the standing at that time" if store_of(run).start else "the first half"
        judged = verdict(row.low - fair, row.high - fair, RATE_TOLERANCE)
        text = (
            f"A {_side(run)} is last after half the {_rounds(run)} still wins "
            f"{words.brief(row, fair=fair)} of games. If {early} decided nothing, that would be "
            f"{fair_share(fair)}."
        )
        if judged == "undecided":
            text += " That gap may be chance."
        found["Does an early lead matter?"] = Judgement(text, judged)
    return found


def start_position(run: Run) -> list[Chapter]:
    """The position from which a run's games were played on, if they were not dealt."""
    if (start := store_of(run).start) is None:
        return []
    try:
        game = from_dict(start)
    except GemsimError as error:
        return [Chapter("The start position", [Text(f"It cannot be shown. {error}", "note")])]
    mover = words.subject("seat", str(game.to_move))
    caption = f"Every game starts here. What {mover} cannot see is dealt afresh for each deal."
    return [Chapter("The start position", [Figure(partial(picture, game), caption)])]


def sources(measured: Measurement) -> Chapter:
    """Where the points come from, and how scores are spread."""
    run, blocks = measured.run, list[Block]()
    (score,) = _said(measured, "score").values()
    since = "from the position on, " if store_of(run).start else ""
    origins = sentence(since + where_from(run, measured.level))
    blocks.append(Text(f"The mean score is {score}. {origins}"))
    if measured.table.estimate[measured.table.metric == "points_share"].any():
        blocks.append(chart(partial(measured.plot, "points_share")))
        blocks.append(figures("score_sources", measured, ["points_share"]))
    return Chapter("Score sources", [*blocks, chart(partial(run_charts.score_distribution, run))])


def closeness(measured: Measurement) -> Chapter:
    """How close games are, and when they are decided."""
    run, settings = measured.run, measured.run.settings
    sentences = {
        "margin": "The winner's margin averages {} points.",
        "tie_rate": "The win is shared in {} of games.",
        "lead_changes": "The lead changes {} times a game.",
        "comeback": f"A {_side(run)} is last after half the {_rounds(run)} wins {{}} of games.",
        "decided_at": f"A sole winner takes the lead for good after {{}} of the {_rounds(run)}.",
        "length": "A game lasts {} more moves."
        if store_of(run).start
        else "A game lasts {} moves.",
    }
    said = [
        template.format(figure)
        for metric, template in sentences.items()
        for figure in _said(measured, metric).values()
    ]
    blocks: list[Block] = [Text(" ".join(said))]
    if _said(measured, "decided_at"):
        blocks.append(chart(partial(run_charts.lead_by_round, run)))
    elif settings["log_moves"]:
        blocks.append(chart(partial(run_charts.score_by_round, run)))
    blocks.append(figures("closeness", measured, CLOSENESS))
    title = "Closeness and comebacks" if len(store_of(run).sides) > 1 else "The course of a game"
    return Chapter(title, blocks)


def _turning_point(game: Game, kind: str, sides: Sequence[Sequence[int]]) -> tuple[int, str]:
    if kind != "comeback":
        return len(game.history) // 2, "Half way"
    by_seat = np.array(score_track(game))
    scores = np.column_stack([by_seat[:, list(side)].sum(axis=1) for side in sides])
    winners = ruleset_in(game).winners(state_in(game))
    winner = next(at for at, side in enumerate(sides) if side[0] in winners)
    behind = (scores.max(axis=1) - scores[:, winner])[:-1]
    return int(behind.argmax()), "The winner's worst moment"


def notable_game(run: Run) -> Chapter:
    """The biggest comeback, or else the highest score."""
    try:
        kind, found = "comeback", notable(run, "comeback")
    except GemsimError:  # The run cannot have one, or no game had.
        kind, found = "highest", notable(run, "highest")
    opening = f"{KINDS[kind].label} is game {found.game_id}: {found.reason}."
    try:
        game = run.replay(found.game_id)
    except GemsimError as error:
        return Chapter(
            "A notable game", [Text(opening), Text(f"It cannot be shown. {error}", "note")]
        )
    names = seat_names(seated_in(run, found.game_id))
    moves, moment = _turning_point(game, kind, store_of(run).sides)
    blocks: list[Block] = [
        Text(f"{opening} It was picked for that, and is not typical."),
        chart(partial(run_charts.score_by_move, game, names)),
        Figure(
            partial(picture, rewound(game, moves), names=names),
            f"{moment}, after {counted(rewound(game, moves).ply, 'move')}.",
        ),
        Figure(
            partial(picture, game, names=names),
            f"The end, after {counted(game.ply, 'move')}.",
        ),
    ]
    return Chapter("A notable game", blocks)


def study_blocks(study: Study, prefix: str) -> list[Block]:
    """Each section of a study as a chart, its finding and its table."""
    blocks: list[Block] = []
    for name, section in sections_of(study).items():
        blocks += [chart(partial(study.plot, name)), Text(section.finding)]
        blocks.append(Table(f"{prefix}_{name}", section.table, section.readable(), charted=True))
    return [*blocks, Text(" ".join(study.notes), "note")]


def tournament_finding(result: Tournament) -> Judgement:
    """Whether one bot beats all the others."""
    closest = closest_pair(result)
    judged = verdict(closest.low - 0.5, closest.high - 0.5, RATE_TOLERANCE)
    ending = " That gap may be chance." if judged == "undecided" else ""
    is_countered = judged == "differs" and result.dominant is None
    return Judgement(result.finding + ending, judged, "no" if is_countered else "")


def tournament_blocks(result: Tournament) -> list[Block]:
    """The win matrix and the ratings."""
    shares = [
        PERCENT.with_interval(row.estimate, row.low, row.high, fair=0.5)
        for row in rows_of(result.pairs)
    ]
    pairs = result.pairs[["bot", "opponent"]].assign(above=shares, verdict=result.pairs.verdict)
    return [
        Text(result.finding),
        chart(result.plot),
        Table("pairs", result.pairs, pairs, charted=True),
        Table("standings", result.table, readable(result)),
        Text(" ".join(result.notes), "note"),
    ]
