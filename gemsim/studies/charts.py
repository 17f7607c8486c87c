"""The chart of a study's section."""

import pandas as pd
from matplotlib.axes import Axes

from gemsim.plots.intervals import ENDS, intervals
from gemsim.plots.lines import lines
from gemsim.plots.style import Axis, Labels
from gemsim.studies.sections import Section
from gemsim.support.text import capital


def section_chart(section: Section, detail: str, ax: Axes | None) -> Axes:
    """Lines with bands along one column, or else an interval for each row."""
    rows, along = section.rows(**section.focus), section.along
    table = pd.DataFrame(rows)
    figures = table[[*ENDS, "verdict"]]
    focus = [f"{name.replace('_', ' ')}: {value}" for name, value in section.focus.items()]
    detail = "; ".join([detail, *focus])
    measure = Axis.of(section.measure, section.format_of(rows[0]))
    fair = 0.0 if section.is_change else section.fair
    if along is None or table[along].nunique() < 2:
        figures = figures.assign(
            name=[section.label(row, rows) for row in rows],
            note=[f"{section.text(row, unit='')}  {row.verdict or ''}" for row in rows],
        )
        return intervals(figures, Labels(section.question, detail, measure), reference=fair, ax=ax)
    figures = figures.assign(x=table[along], name="")
    if len(section.names) > 1:
        figures["name"] = [section.label(row, rows, without=along) for row in rows]
    labels = Labels(section.question, detail, Axis(capital(along.replace("_", " "))), measure)
    return lines(figures, labels, reference=fair, reference_name=section.fair_name, ax=ax)
