"""The charts of a diagnosis."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes

from gemsim.plots import style
from gemsim.plots.intervals import intervals
from gemsim.studies.diagnosis import sentences
from gemsim.studies.diagnosis.readings import FINE, PROBLEM, UNCLEAR, Reading, figure_of
from gemsim.support.numbers import PERCENT
from gemsim.support.text import capital

MOST_ROWS = 12
COLOURS = {PROBLEM: style.RED, UNCLEAR: style.MUTED, FINE: style.GREEN}


def _row(reading: Reading, *, names_players: bool) -> dict[str, object]:
    name = capital(sentences.measure(reading))
    return {
        "name": f"{name}, {reading.players} players" if names_players else name,
        "note": f"{figure_of(reading)} ({reading.grade})",
        **dict(zip(("estimate", "low", "high"), reading.figure[:3], strict=True)),
        "colour": COLOURS[reading.grade],
        "shade_low": reading.allowed.least,
        "shade_high": reading.allowed.most,
    }


def _draw(rows: list[dict[str, object]], title: str, detail: str, ax: Axes | None) -> Axes:
    labels = style.Labels(title, detail, style.Axis.of("how often", PERCENT))
    return intervals(pd.DataFrame(rows), labels, ax=ax)


def worst_readings(readings: Sequence[Reading], title: str, ax: Axes | None) -> Axes:
    """All that are not fine, and the worst of each other check, as far as there is room.

    Apart from a seat, a thing is shown only at the player count where it is worst.
    """
    worst: dict[tuple[object, ...], Reading] = {}
    for reading in (each for each in readings if each.grade != FINE):
        count = reading.players if reading.check == "seat" else None
        worst.setdefault((reading.check, reading.of, count), reading)
    shown = list(worst.values())
    for reading in readings:
        if reading.check not in {each.check for each in shown}:
            shown.append(reading)
    names_players = len({reading.players for reading in readings}) > 1
    rows = [_row(reading, names_players=names_players) for reading in shown[:MOST_ROWS]]
    return _draw(rows, title, "the worst figures; each is fine within its green band", ax)


def before_and_after(pairs: Sequence[tuple[Reading, Reading]], ax: Axes | None) -> Axes:
    """Two marks to a row. A component's picks are read for two checks, and the first is shown."""
    shown: dict[tuple[str, int], tuple[Reading, Reading]] = {}
    for old, new in pairs:
        shown.setdefault((sentences.measure(old), old.players), (old, new))
    names_players = len({old.players for old, _ in pairs}) > 1
    rows = [
        _row(reading, names_players=names_players) | {"row": at, "marker": marker}
        for at, pair in enumerate([*shown.values()][:MOST_ROWS])
        for reading, marker in zip(pair, "sD", strict=True)
    ]
    detail = "the old version is a square, with the new one below it; green bands are fine"
    return _draw(rows, "What has the new version changed?", detail, ax)
