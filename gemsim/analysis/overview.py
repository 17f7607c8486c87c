"""What a `Run` shows of itself."""

import html
import textwrap

import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.measure import measure
from gemsim.analysis.results import AS_TEXT, html_table, rows_of
from gemsim.core.labels import settings_in_words
from gemsim.core.options import all_values
from gemsim.core.registry import options_of
from gemsim.errors import GemsimError
from gemsim.runs.run import Run, title_of


def _rules(run: Run) -> str:
    rules, model = run.settings["rules"], options_of(run.settings["game"])
    defaults = dict.fromkeys(rules) | all_values(model())
    changes = settings_in_words(defaults, defaults | rules, model)
    return f"These games have {changes or 'the default rules'}."


def _overview(run: Run) -> tuple[str, pd.DataFrame | None]:
    try:
        measured = measure(run, metrics=["win_share", "score"])
    except GemsimError as error:
        return f"{_rules(run)} {error}", None
    cells: dict[tuple[str, str], dict[str, str]] = {}
    for row in rows_of(measured.table.sort_values("by", kind="stable")):
        if row.by == "bot" or (row.by == "seat" and run.settings["players"] > 1):
            who = cells.setdefault((row.by, row.of), {"": words.subject(row.by, row.of)})
            who[words.label(row.metric)] = words.figure(row)
    return f"{_rules(run)} {measured.summary}", pd.DataFrame(list(cells.values()))


def as_text(run: Run) -> str:
    """The run's settings, and win share and score by bot and seat."""
    text, table = _overview(run)
    lines = [title_of(run), textwrap.fill(text, 100)]
    return "\n".join(lines if table is None else [*lines, "", table.to_string(index=False)])


def as_html(run: Run) -> str:
    """The same for a notebook."""
    text, table = _overview(run)
    return (
        f"{AS_TEXT}<p><b>{html.escape(title_of(run))}</b></p><p>{html.escape(text)}</p>"
        f"{'' if table is None else html_table(table)}</div>"
    )
