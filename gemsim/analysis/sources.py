"""Where the points come from, in words. A share is named only where it is a part of a whole."""

from collections.abc import Iterator, Mapping

from gemsim.analysis import words
from gemsim.analysis.metrics import SHARE, Selection, sample_metrics
from gemsim.analysis.parts import Part
from gemsim.analysis.samples import FEWEST_DEALS, Key, PerGame, sample
from gemsim.runs.run import Run
from gemsim.stats.estimates import Sums, Unit, estimate
from gemsim.support.numbers import AMOUNT, PERCENT
from gemsim.support.text import listed

POOR_SHARES = "so shares of the points gained say little. Judge by the mean score."


def _points_a_player(part: Part) -> Iterator[tuple[Key, PerGame]]:
    for source in part.sources:
        if source != "start":
            points = part.seats(f"points_{source}").sum(axis=0)
            yield Key("points", "source", source), PerGame(points, part.players, Unit.AMOUNT)


def where_from(run: Run, level: float, names: Mapping[str, str] | None = None) -> str:
    """A clause on every source, or on those that `names` has words for.

    A loss is given in points, and so is a gain where too few deals have one to share out.
    """
    shares = sample_metrics(run, Selection.of(SHARE))
    found: dict[str, list[tuple[str, str]]] = {}
    amounts = sample(run, _points_a_player)
    for key in sorted(amounts, key=lambda key: -amounts[key].value):
        points, share = amounts[key], shares.get(key._replace(metric=SHARE))
        if points.value == 0 or (names is not None and key.of not in names):
            continue
        value, low, high, _ = estimate(points, level)
        if value < 0:
            form = "a player loses {} points a game"
            figure = AMOUNT.brief(-value, -high, -low)
        elif share is None or share.deals < FEWEST_DEALS:
            form = "a player gains {} points a game"
            figure = AMOUNT.brief(value, low, high)
        else:
            form = "players earn {} of their points"
            figure = PERCENT.brief(*estimate(share, level)[:3])
        name = words.subject("source", key.of) if names is None else names[key.of]
        found.setdefault(form, []).append((figure, name))
    clauses = []
    for form, ((figure, name), *others) in found.items():
        first = f"{form.format(figure)} from {name}"
        clauses.append(listed([first, *(" from ".join(other) for other in others)]))
    if clauses:
        return ", while ".join(clauses)
    if names is None:
        return "no source adds to the players' total"
    return f"no points come from {listed(list(names.values()))}"


def poor_shares(sums: Mapping[Key, Sums], selection: Selection) -> list[str]:
    """A note, if shares of points were asked for and there is too little to share out."""
    if SHARE not in selection.metrics:
        return []
    shares = [share for key, share in sums.items() if key.metric == SHARE]
    if not shares or shares[0].deals < FEWEST_DEALS:
        return [f"Points are seldom or never gained, {POOR_SHARES}"]
    if min(share.value for share in shares) < -1:
        return [f"More points are lost than gained, {POOR_SHARES}"]
    return []
