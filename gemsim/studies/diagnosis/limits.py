"""Where a figure becomes a problem."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from gemsim.errors import GemsimError
from gemsim.stats.verdicts import SEAT_LIMIT
from gemsim.support.checks import number, one_of, several
from gemsim.support.text import as_percent, shown


class Check(NamedTuple):
    """What a check is of, and what it means that it is fine."""

    topic: str
    if_fine: str


CHECKS = {
    "endless": Check("endings", "the games end"),
    "seat": Check("seats", "the seats are fair"),
    "strong": Check("strong components", "nothing is too strong"),
    "weak": Check("weak components", "nothing is too weak"),
    "runaway": Check("comebacks", "comebacks happen"),
    "ties": Check("ties", "ties are few"),
    "skill": Check("skill", "skill matters"),
    "unreached": Check("ways to score", "every way to score is used"),
    "winnable": Check("difficulty", "it is neither too easy nor too hard"),
}


@dataclass(frozen=True)
class Limits:
    """A limit for each check.

    Attributes:
        worth: What a strong or a weak component must pass too.
        figurines: The share of all points past which the report on gems calls them too strong.
    """

    seat: float = SEAT_LIMIT
    ties: float = 0.1
    runaway: float = 0.5
    skill: float = 1.2
    strong: float = 0.9
    weak: float = 0.02
    worth: float = 0.01
    unreached: float = 0.01
    endless: float = 0.005
    winnable: tuple[float, float] = (0.05, 0.95)
    figurines: float = 0.5

    @classmethod
    def of(cls, limits: object) -> "Limits":
        """The usual limits, with a user's in place of some."""
        if not isinstance(limits, Mapping | None):
            raise GemsimError(
                f"limits must be a mapping such as {{'ties': 0.2}}, not {shown(limits)}."
            )
        names = [field.name for field in fields(cls)]
        given = {one_of("limit", name, names): value for name, value in (limits or {}).items()}
        return cls(**{name: _checked(name, value) for name, value in given.items()})

    def in_words(self) -> dict[str, str]:
        """When each check finds a problem."""
        worth, (hardest, easiest) = f"{100 * self.worth:g}", map(as_percent, self.winnable)
        points = f"{worth} percentage {'point' if worth == '1' else 'points'} of win chance"
        return {
            "endless": f"Over {as_percent(self.endless)} of games reach the move limit.",
            "seat": f"A seat's wins miss its fair share by over {as_percent(self.seat)} of that "
            f"share, which for two players is outside {as_percent(0.5 - self.seat / 2)} to "
            f"{as_percent(0.5 + self.seat / 2)}.",
            "strong": f"A component is picked over {as_percent(self.strong)} of the times that it "
            f"is offered, and is worth more than {points}.",
            "weak": f"A component is picked under {as_percent(self.weak)} of the times that it is "
            f"offered, and costs more than {points}.",
            "runaway": f"Whoever is last at half time wins less than {as_percent(self.runaway)} as "
            "often as they would if the second half owed nothing to the first.",
            "ties": f"More than {as_percent(self.ties)} of games have a shared win.",
            "skill": f"Among players who move at random, the bot wins less than {self.skill:g} "
            "times its fair share.",
            "unreached": f"A way to gain points occurs in under {as_percent(self.unreached)} of "
            "games.",
            "winnable": f"A game without rivals is won less than {hardest} or more than {easiest} "
            "of the time.",
        }


def _checked(name: str, value: Any) -> Any:
    if name == "skill":
        return number("The limit for skill, as a multiple of the fair share,", value, 1, 8)
    what = f"The limit for {name}, as a fraction such as 0.1 for 10%,"
    if name != "winnable":
        return number(what, value, 0, 1)
    if len(ends := several(value) or []) != 2:
        raise GemsimError(
            f"The limit for winnable is a pair such as (0.05, 0.95), not {shown(value)}."
        )
    lowest = number(what, ends[0], 0, 1)
    return lowest, number(what, ends[1], lowest, 1)
