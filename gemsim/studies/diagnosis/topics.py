"""Findings that a designer would take as one matter, such as the seats at each player count."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from gemsim.studies.diagnosis import sentences
from gemsim.studies.diagnosis.findings import Finding
from gemsim.studies.diagnosis.readings import PROBLEM, Reading
from gemsim.support.text import capital, with_players

ALL_CONFIRMED = "Each fix is confirmed on fresh deals, and makes no other check clearly worse."


@dataclass(frozen=True)
class Topic:
    """Findings of one check with one grade, the worst first."""

    findings: list[Finding]

    @property
    def worst(self) -> Reading:
        """The reading that speaks for it."""
        return self.findings[0].worst

    @property
    def headline(self) -> str:
        """What is wrong, or may be, as a clause."""
        first, *others = self.findings
        if not others:
            return first.headline
        readings = [reading for finding in self.findings for reading in finding.readings]
        clause = sentences.joint_headline([finding.worst for finding in self.findings])
        counts = {reading.players for reading in readings}
        return f"{clause} {with_players([*counts])}" if first.names_players else clause

    @property
    def title(self) -> str:
        """A problem in a few words."""
        return capital(self.headline)

    @property
    def text(self) -> str:
        """The figures of the worst. Each player count has figures of its own for the seats."""
        first, *others = self.findings
        if not others:
            return first.text
        if self.worst.grade != PROBLEM:
            return f"It is not clear whether {self.headline}. {first.statement}"
        if self.worst.check != "seat":
            return first.text
        return " ".join(finding.statement for finding in self._by_count)

    def without_players(self) -> "Topic":
        """The same, for where the player count has just been named."""
        return Topic([replace(finding, names_players=False) for finding in self.findings])

    @property
    def _by_count(self) -> list[Finding]:
        return sorted(self.findings, key=lambda finding: finding.worst.players)

    @property
    def remedy_label(self) -> str:
        """What was tried in vain must not pass for a fix."""
        is_fixed = any(finding.fix and finding.fix.is_advised for finding in self.findings)
        return "Fix" if is_fixed else "No fix yet"

    @property
    def remedy(self) -> str:
        """What to do about each, if fixes were looked for."""
        tried = [(finding, finding.fix) for finding in self._by_count if finding.fix]
        if len(tried) < 2:
            return tried[0][0].remedy if tried else ""
        said, vain, is_plain = [], [], all(fix.is_plain for _, fix in tried if fix.is_advised)
        for finding, fix in tried:
            opening = with_players([finding.worst.players]) if self.worst.check == "seat" else ""
            if not fix.is_advised:
                vain.append(opening or f"for {sentences.subject(finding.worst)}")
            elif is_plain:
                said.append(sentences.brief_remedy(fix, opening))
            else:
                said.append(sentences.remedy(fix, opening or ("separately" if said else "")))
        if said and is_plain:
            said.append(ALL_CONFIRMED if said[1:] else sentences.CONFIRMED)
        if vain:
            is_cut_short = any(fix.is_cut_short for _, fix in tried if not fix.is_advised)
            ending = sentences.what_is_left(is_cut_short=is_cut_short)
            said.append(f"No option was enough {sentences.some_of(vain)}, {ending}.")
        return " ".join(said)


def topics_of(findings: Iterable[Finding]) -> list[Topic]:
    """In the order of their worst findings. Ways to score go together if they share a source."""
    groups: dict[tuple[str, ...], list[Finding]] = {}
    for finding in findings:
        worst = finding.worst
        source = worst.of.partition(".")[0] if worst.check == "unreached" else ""
        groups.setdefault((worst.check, worst.grade, source), []).append(finding)
    return [Topic(group) for group in groups.values()]
