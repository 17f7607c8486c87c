"""The charts of the components study."""

from typing import TYPE_CHECKING

import pandas as pd

from gemsim.analysis.results import rows_of
from gemsim.games.pavilion import pieces
from gemsim.games.pavilion.layout import SPACES, STARS
from gemsim.studies.sections import Section
from gemsim.support.numbers import rough_share

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_ROWS = 24
FEWEST_USES = 30  # The win share of fewer users would only mislead.


def values(section: Section, detail: str, ax: "Axes | None") -> "Axes":
    """Each kind's best and worst components, with their picks and their users' wins beside them."""
    from gemsim.plots import style
    from gemsim.plots.intervals import intervals

    valued = section.table.dropna(subset="estimate")
    kinds = sorted((rows for _, rows in valued.groupby("kind")), key=len)
    room, parts = MOST_ROWS, []
    for at, rows in enumerate(kinds):
        most = room // (len(kinds) - at)
        doubt = pd.concat([rows.low, -rows.high], axis=1).max(axis=1)
        parts.append(rows[rows.index.isin(doubt.nlargest(most).index)])
        room -= len(parts[-1])
    table = pd.concat(parts)
    notes = [
        f"picked {rough_share(row.pick_rate)}"
        + (f", users win {row.win_share:.0%}" if row.offered * row.pick_rate >= FEWEST_USES else "")
        for row in rows_of(table)
    ]
    colours = [
        style.BLUE if low > 0 else style.RED if high < 0 else style.MUTED
        for low, high in zip(table.low, table.high, strict=True)
    ]
    if len(table) < len(section.table):
        detail += f"; the {len(table)} that stand out most, of {len(section.table)}"
    axis = style.Axis.of(section.measure, section.format_of(section.rows()[0]))
    labels = style.Labels(section.question, f"{detail}; grey is not clearly away from 0", axis)
    figures = table.assign(name=table.component, note=notes, colour=colours)
    return intervals(figures, labels, reference=0, ax=ax)


def pavilion_board(section: Section, detail: str, ax: "Axes | None") -> "Axes":
    """The seven stars, with each space shaded by its value."""
    from gemsim.plots import style
    from gemsim.plots.shapes import Shape, shaded

    rows = {row.component: row for row in section.rows() if row.deals}
    shapes = []
    for star, name in enumerate(STARS):
        for space in range(SPACES):
            x, y = pieces.space_centre(star, space)
            corners = [(x + across, y + down) for across, down in pieces.rhombus(star, space)]
            row = rows.get(f"{name} {space + 1}")
            shape = Shape(corners, str(space + 1))
            if row is not None:
                shape = Shape(corners, shape.name, row.estimate, row.verdict == "differs")
            shapes.append(shape)
    badges = {
        pieces.star_centre(star): (name[0].upper(), pieces.PAINTS[name][0], pieces.PAINTS[name][2])
        for star, name in enumerate(STARS)
    }
    detail += "; each space shows its number, then its value, in bold if that is clearly not 0"
    labels = style.Labels(section.question, detail, style.Axis())
    key = style.Axis.of(section.measure, section.format_of(section.rows()[0]))
    return shaded(shapes, badges, labels, key, ax=ax)
