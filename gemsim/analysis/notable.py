"""The games of a run that are worth a look."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gemsim.analysis.definitions import lead_changes, margins
from gemsim.analysis.parts import NOBODY, Array, Part, each_part
from gemsim.errors import GemsimError
from gemsim.runs.run import Run, require_table, store_of
from gemsim.support.checks import one_of
from gemsim.support.text import counted

UNFIT = -(2**62)

# Each game's claim, to be compared row by row, and how the best first row reads.
Claims = tuple[list[Array], Callable[[int], str]]


class Notable(NamedTuple):
    """A game, and what makes it stand out."""

    game_id: int
    reason: str


@dataclass(frozen=True)
class Kind:
    """A way to stand out."""

    label: str
    claims: Callable[[Part], Claims]
    needs_rivals: bool = False
    needs_moves: bool = False


def _closest(part: Part) -> Claims:
    scores = part.by_side(part.scores)
    if len(scores) == 1:
        lost = np.where(part.ended("won"), UNFIT, scores[0])
        return [lost], lambda score: f"the best score without a win, {score:,}"

    tie = "a tie that the later seat won" if part.breaks_ties else "a tie"

    def reason(claim: int) -> str:
        return f"a win by {counted(-claim, 'point')}" if claim else tie

    claim = np.where(part.is_won_on_points, -margins(part), UNFIT)
    return [claim, *([lead_changes(part)] if part.has_moves else [])], reason


def _comeback(part: Part) -> Claims:
    winner, standings = part.winner, part.by_side(part.standings)
    own = standings[winner, :, np.arange(len(part.ids))].T
    behind = (standings.max(axis=0).astype(np.int64) - own).max(axis=0)
    claim = np.where((winner == NOBODY) | (behind == 0), UNFIT, behind)
    when = "at the start or after a round" if part.start else "after a round"
    return [claim], lambda gap: f"the winner was {counted(gap, 'point')} behind {when}"


def _chain(part: Part) -> Claims:
    """A game that logs a `chain` column means that. In any other it is a streak of scoring."""
    if part.has_column("moves", "chain"):
        longest, noun = part.column("moves", "chain"), "a chain of {:,}"
    else:
        owner = part.column("moves", "game_id").astype(np.int64) * part.players
        owner += part.column("moves", "seat")
        order = owner.argsort(kind="stable")
        scores, at = part.column("moves", "points")[order] > 0, np.arange(len(order))
        before_first = np.where(np.diff(owner[order], prepend=-1) != 0, at - 1, -1)
        longest = at - np.maximum.accumulate(np.where(scores, before_first, at))
        noun = "one player scored with {:,} of their moves in a row"
    best = np.maximum.reduceat(longest, part.starts).astype(np.int64)
    return [np.where(best > 0, best, UNFIT)], noun.format


KINDS = {
    "closest": Kind("The closest", _closest),
    "comeback": Kind("The biggest comeback", _comeback, needs_rivals=True, needs_moves=True),
    "chain": Kind("The longest chain", _chain, needs_moves=True),
    "highest": Kind(
        "The highest score", lambda p: ([p.scores.max(axis=0)], "a score of {:,}".format)
    ),
}


def kinds_in(run: Run) -> list[str]:
    """The kinds that can be looked for in a run."""
    settings = run.settings
    return [
        name
        for name, kind in KINDS.items()
        if (len(store_of(run).sides) > 1 or not kind.needs_rivals)
        and (settings["log_moves"] or not kind.needs_moves)
    ]


def notable(run: Run, kind: str) -> Notable:
    """The game that stands out most in one way. Of equals, the first."""
    label = KINDS[one_of("kind of game", kind, KINDS)].label
    if kind not in kinds_in(run):
        lacks = "rivals" if run.settings["log_moves"] else "the move log"
        raise GemsimError(f"{label} needs {lacks}, which this run does not have.")
    require_table(run, "games")
    best: tuple[tuple[int, ...], Notable] | None = None
    for part in each_part(run):
        claims, reason = KINDS[kind].claims(part)
        at = int(np.lexsort([-claim for claim in reversed(claims)])[0])
        claim = tuple(int(row[at]) for row in claims)
        if claim[0] != UNFIT and (best is None or claim > best[0]):
            best = claim, Notable(part.ids[at], reason(claim[0]))
    if best is None:
        raise GemsimError(f"No game of this run counts as {label.lower()}.")
    return best[1]
