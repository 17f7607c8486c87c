"""The HTML beside a board: the score by source, the moves so far, and advice on a move."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from gemsim.analysis.ranking import Ranking, yardstick_of
from gemsim.analysis.results import html_cautions, rows_of
from gemsim.bots.heuristic import Heuristic
from gemsim.play.base import Step, is_kept_from, ruleset_in, state_in, steps_in
from gemsim.play.game import Game
from gemsim.support.svg import escaped

MOST_MOVES = 300
REASONS = 4
MOST_RANKED = 6
SLIGHT = 0.005

Secrecy = dict[tuple[int, int], tuple[Step, bool]]  # By a move's place and its viewer.


def row(cells: Iterable[object], tag: str = "td") -> str:
    """One row of a table."""
    return f"<tr>{''.join(f'<{tag}>{escaped(cell)}</{tag}>' for cell in cells)}</tr>"


def _signed(number: float, places: int = 0) -> str:
    return f"{number:+z,.{places}f}".replace("-", "−")


def score_table(game: Game) -> str:
    """Each seat's points by source. A game taken up from a position has some from before."""
    seats, points = range(len(game.scores)), Counter[tuple[str, int]]()
    for event in game.events:
        points[event.source, event.seat] += event.points
    sources = [*ruleset_in(game).sources, *(source for source, _ in points)]
    lines = {name: [points[name, seat] for seat in seats] for name in sources}
    earlier = [
        score - sum(line[seat] for line in lines.values()) for seat, score in enumerate(game.scores)
    ]
    body = "".join(
        row([name.replace("_", " "), *(f"{n:,}".replace("-", "−") if n else "·" for n in line)])
        for name, line in [("earlier", earlier), *lines.items()]
        if any(line)
    )
    head = row(["", *(f"P{seat + 1}" for seat in seats)], "th") if len(seats) > 1 else ""
    total = row(["total", *(f"{score:,}".replace("-", "−") for score in game.scores)])
    return (
        f"<h4>Score</h4><div class='gemsim-scroll'><table><thead>{head}</thead>"
        f"<tbody>{body}</tbody><tfoot>{total}</tfoot></table></div>"
    )


def _gains(game: Game) -> list[int]:
    """What each move gained its mover. Simultaneous picks all score when the last is made."""
    ruleset, steps = ruleset_in(game), steps_in(game)
    gains = [0] * len(steps)
    for at, step in enumerate(steps):
        if not step.events:
            continue
        for pick in range(max(0, at - ruleset.unresolved_moves(step.before)), at + 1):
            seat = ruleset.status(steps[pick].before).to_move
            gains[pick] += sum(event.points for event in step.events if event.seat == seat)
    return gains


def _is_kept(game: Game, at: int, viewer: int, known: Secrecy) -> bool:
    """`is_kept_from` tries every other move, so it is asked once about a move that is resolved."""
    steps = steps_in(game)
    if game.is_over or at >= len(steps) - ruleset_in(game).unresolved_moves(state_in(game)):
        return is_kept_from(game, at, viewer)
    if (at, viewer) not in known or known[at, viewer][0] is not steps[at]:
        known[at, viewer] = steps[at], is_kept_from(game, at, viewer)
    return known[at, viewer][1]


def move_list(game: Game, viewer: int | None = None, known: Secrecy | None = None) -> str:
    """The latest moves, with what each gained its mover, but for those kept from `viewer`.

    A caller that lists a game again and again passes the same `known` each time.
    """
    known = {} if known is None else known
    rows, ruleset, is_solitaire = [], ruleset_in(game), len(game.scores) == 1
    gains = _gains(game)
    for at, step in list(enumerate(steps_in(game)))[-MOST_MOVES:]:
        before, text, gain = ruleset.status(step.before), str(step.move), gains[at]
        assert before.to_move is not None
        if viewer is not None and _is_kept(game, at, viewer, known):
            text, gain = "a secret move", 0
        who = [] if is_solitaire else [f"P{before.to_move + 1}"]
        rows.append(row([before.ply + 1, *who, text, _signed(gain) if gain else ""]))
    body = f"<table>{''.join(rows)}</table>" if rows else "<small>None yet.</small>"
    return f"<h4>Moves</h4><div class='gemsim-log'>{body}</div>"


def hint(game: Game, bot: Heuristic) -> tuple[str, str]:
    """A bot's move, and the features that set it above the best move that it rates lower."""
    table = bot.explain(game)
    move, best = str(table.index[0]), table.iloc[0]
    heading = f"<h4>Hint from {escaped(bot.name)}</h4><p><b>{escaped(move)}</b></p>"
    if "chance" in table:
        return move, f"{heading}<small>{escaped(_habits(table.chance))}</small>"
    others = table.iloc[1:][table.considered.iloc[1:]]
    lower = others[others.total < best.total - SLIGHT]
    features = ruleset_in(game).spec.strategy.features
    gaps = {f: float(best[f.name] - (lower[f.name].iloc[0] if len(lower) else 0)) for f in features}
    largest = sorted(gaps, key=lambda feature: -abs(gaps[feature]))[:REASONS]
    reasons = "".join(
        f"<tr><td>{escaped(f.name.replace('_', ' '))}<br><small>{escaped(f.description)}</small>"
        f"</td><td>{_signed(gaps[f], 2)}</td></tr>"
        for f in sorted(largest, key=lambda feature: -gaps[feature])
        if abs(gaps[f]) >= SLIGHT
    )
    said = (
        [f"The bot rates {others.index[0]} at least as highly."] if len(others) > len(lower) else []
    )
    if len(lower):
        said.append(f"The bot rates it {sum(gaps.values()):,.2f} above {lower.index[0]}, for:")
    elif len(table) == 1:
        said.append("It is the only legal move.")
    elif others.empty:
        said.append(
            f"Of the {len(table):,} legal moves, the bot put only this one on its shortlist. "
            "Others may be good too."
        )
    if reasons and lower.empty:
        said.append("The bot values it for:")
    return move, f"{heading}<small>{escaped(' '.join(said))}</small><table>{reasons}</table>"


def _habits(chances: Any) -> str:
    """How often a learner makes the first of some moves, and its likeliest other."""
    if len(chances) == 1:
        return "It is the only legal move."
    if chances.iloc[0] >= 0.95:
        return "The bot has learnt to make this move here, nearly every time."
    return (
        f"The bot makes this move {chances.iloc[0]:.0%} of the time here, and "
        f"{chances.index[1]} {chances.iloc[1]:.0%} of the time."
    )


def chances(ranking: Ranking) -> str:
    """The best moves of a ranking with their figures, below what it found."""
    yardstick, table = yardstick_of(ranking), ranking.table
    rows = "".join(
        row(
            [
                each.move,
                yardstick.rounded(each.estimate),
                "worse" if each.verdict == "worse" else "",
            ]
        )
        for each in rows_of(table.head(MOST_RANKED))
    )
    rest = (
        f" The best {MOST_RANKED} of {len(table):,} are listed." if len(table) > MOST_RANKED else ""
    )
    return (
        f"<h4>{yardstick.name} after each move</h4><table>{rows}</table>"
        f"<small>{escaped(ranking.finding)}{rest}</small>{html_cautions(ranking.cautions)}"
    )
