"""Gathering readings into findings: one for each thing that a designer would mend."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from gemsim.studies.diagnosis import sentences
from gemsim.studies.diagnosis.changes import OF_ONE_THING
from gemsim.studies.diagnosis.fixes import Fix
from gemsim.studies.diagnosis.readings import FINE, PROBLEM, Reading, figure_of
from gemsim.support.text import sentence, with_players

PLANNING = "People who aim for it may do better than a bot that does not."


@dataclass
class Finding:
    """Readings of one check with one grade, the worst first. A fix is for the worst one's count.

    Attributes:
        names_players: Whether the game has more than one player count.
        unclear_at: Other player counts, at which a problem is unclear.
    """

    readings: list[Reading]
    names_players: bool
    fix: Fix | None = None
    unclear_at: list[int] = field(default_factory=list)

    @property
    def worst(self) -> Reading:
        """The reading that speaks for it."""
        return self.readings[0]

    @property
    def at_worst_count(self) -> list[Reading]:
        """Those that one fix must mend."""
        return [reading for reading in self.readings if reading.players == self.worst.players]

    @property
    def headline(self) -> str:
        """A problem in a few words, as a clause."""
        counts = {reading.players for reading in self.readings}
        where = f" {with_players([*counts])}" if self.names_players else ""
        return sentences.headline(self.worst) + where

    @property
    def statement(self) -> str:
        """Its worst figure, in a sentence that stands by itself."""
        opening = with_players([self.worst.players]) if self.names_players else ""
        return sentence(sentences.statement(self.worst), opening)

    @property
    def text(self) -> str:
        """Its figures, and any doubt about them. A problem's follow its headline."""
        worst, *others = self.at_worst_count
        is_placed = worst.grade == PROBLEM and self.readings == self.at_worst_count
        said = [sentence(sentences.statement(worst)) if is_placed else self.statement]
        if worst.grade == PROBLEM:
            telling = others[:1] if worst.allowed.ideal < 0.5 else []  # Of two, it is the rest.
            said += [f"{sentences.subject(r)} wins {figure_of(r)}." for r in telling]
            said += [worst.aside] if worst.aside else []
            if self.unclear_at:
                said.append(sentence("it is unclear", with_players(self.unclear_at)))
            said += [PLANNING] if worst.check == "unreached" else []
        elif worst.doubt:
            said.append(worst.doubt)
        elif worst.allowed.grade(worst.figure) == PROBLEM:
            said.append("It is not clear that this changes who wins.")
        else:
            said.append(sentences.too_few(worst))
        return " ".join(said)

    @property
    def remedy(self) -> str:
        """What to do about it, if a fix was looked for."""
        return "" if self.fix is None else sentences.remedy(self.fix)


def findings_of(readings: Iterable[Reading], *, names_players: bool) -> list[Finding]:
    """The problems and then what is unclear, the worst first. Nothing is listed as both."""
    groups: dict[tuple[object, ...], Finding] = {}
    for reading in sorted(readings, key=lambda reading: reading.rank):
        if reading.grade == FINE:
            continue
        apart = reading.of if reading.check in OF_ONE_THING else None
        key = reading.check, reading.players if reading.check == "seat" else apart
        if key not in groups:
            groups[key] = Finding([reading], names_players)
        elif groups[key].worst.grade == reading.grade:
            groups[key].readings.append(reading)
        elif reading.check != "seat":
            groups[key].unclear_at.append(reading.players)
    causes = [finding.worst for finding in groups.values()]
    return [each for each in groups.values() if not each.worst.follows_from(causes)]
