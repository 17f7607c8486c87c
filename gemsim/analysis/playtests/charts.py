"""The charts of playtests."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gemsim.analysis.parts import Array
from gemsim.analysis.playtests.sentences import FITTED, amount, bot_of, name_of, skill_of
from gemsim.analysis.results import rows_of
from gemsim.plots import style
from gemsim.plots.distributions import distributions
from gemsim.plots.intervals import intervals
from gemsim.support.numbers import AMOUNT, AMOUNT_CHANGE, PERCENT
from gemsim.support.text import capital

BARS = 14
LONGEST_NAME = 44


def _cut(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"


def figures(table: pd.DataFrame, about: str, ax: Axes | None) -> Axes:
    """How far each bot's figures in points lie from the testers'."""
    rows = [
        {
            "row": f"{row.metric}.{row.of}",
            "name": f"{_cut(capital(name_of(row)))}\n"
            + style.with_minus_signs(f"testers: {amount(row, row.people)}"),
            "note": f"{bot_of(row).removesuffix(' bot')}: {amount(row, row.estimate)}",
            **{end: getattr(row, end) - row.people for end in ("estimate", "low", "high")},
            "colour": style.RED if row.verdict == "differs" else style.BLUE,
            "marker": "o" if row.bot == FITTED else "s",
        }
        for row in rows_of(table[table.metric != "first_seat"])
    ]
    labels = style.Labels(
        "Do the bots play like your testers?",
        f"{about}. The dashed line is the testers. A bar is where a bot falls in so few games, "
        "and is red if the gap is clear and large enough to matter.",
        style.Axis("The bot's figure minus the testers', in points", AMOUNT_CHANGE),
    )
    return intervals(pd.DataFrame(rows), labels, reference=0, ax=ax)


def scores(found: Mapping[str, Array], about: str, ax: Axes | None) -> Axes:
    """The testers' scores, and each bot's."""
    testers, *bots = found.values()
    low, high = np.quantile(np.concatenate(bots), [0.002, 0.998]).round()
    low, high = min(low, testers.min()), max(high, testers.max())
    step = np.ceil((high - low + 1) / BARS)
    edges = np.arange(low, high + step + 1, step) - 0.5
    shares = {name: np.histogram(values, edges)[0] / len(values) for name, values in found.items()}
    labels = style.Labels(
        "How are the scores spread?",
        about,
        style.Axis("Final score", AMOUNT),
        style.Axis("Share of scores", PERCENT),
    )
    notes = [f"mean {values.mean():z,.1f}" for values in found.values()]
    return distributions(pd.DataFrame(shares), labels, edges=edges.tolist(), notes=notes, ax=ax)


def skills(table: pd.DataFrame, about: str, ax: Axes | None) -> Axes:
    """Each fitted skill."""
    rows = rows_of(table)
    has_moves = "moves" in set(table.basis)
    drawn = table.assign(
        name=[_cut(row.group) + (f", by {row.basis}" if has_moves else "") for row in rows],
        note=[skill_of(row) if row.fits else "no skill fits" for row in rows],
        colour=[style.BLUE if row.fits else style.RED for row in rows],
    )
    axis = style.Axis("Skill, from random play (0) to the default bot (1)", AMOUNT)
    ax = intervals(drawn, style.Labels("How well do your testers play?", about, axis), ax=ax)
    ax.set_xlim(-0.03, 1.03)
    return ax
