"""A diagnosis in a designer's words."""

from collections.abc import Sequence

from gemsim.analysis import words
from gemsim.analysis.occurrences import in_reading_order
from gemsim.studies.diagnosis.examination import OF_COMPONENTS
from gemsim.studies.diagnosis.fixes import Fix
from gemsim.studies.diagnosis.readings import PROBLEM, Reading, figure_of, percent
from gemsim.support.text import counted, listed, sentence, uncapitalised

MOST_NAMED = 4
CONFIRMED = "That is confirmed on fresh deals, and makes no other check clearly worse."
MEASURES = {
    "seat": "wins of {}",
    "ties": "shared wins",
    "endless": "games that do not end",
    "winnable": "games won",
    "skill": "wins against random play",
    "runaway": "comebacks from last",
    "unreached": "games with {}",
    "strong": "picks of {}",
    "weak": "picks of {}",
}


def subject(reading: Reading) -> str:
    """The seat, the component or the way to score that it is of."""
    if reading.check == "seat":
        sides = round(1 / reading.allowed.ideal)
        who = words.subject("seat", reading.of)
        return who if sides == reading.players else f"{who}'s team"
    if reading.check == "unreached":
        return words.subject("event", reading.of)
    return f"number {reading.of}" if reading.of.isdecimal() else reading.of


def measure(reading: Reading) -> str:
    """What its figure is a rate of."""
    return MEASURES[reading.check].format(subject(reading))


def some_of(names: Sequence[str]) -> str:
    """A few names, and how many more there are."""
    rest = len(names) - MOST_NAMED
    return listed([*names[:MOST_NAMED], f"{rest} more"] if rest > 1 else names)


def statement(reading: Reading) -> str:
    """What a reading says, as a clause."""
    figure, who, usual = figure_of(reading), subject(reading), percent(reading.allowed.ideal)
    match reading.check:
        case "seat":
            return f"{who} wins {figure} of games, where {usual} is fair"
        case "ties":
            return f"{figure} of games end in a shared win"
        case "endless" if reading.figure.estimate == 0:
            return f"none of {reading.figure.deals:,} games reached the move limit"
        case "endless":
            return f"{figure} of games are still going at the move limit"
        case "winnable":
            return f"the bot wins {figure} of its games"
        case "skill":
            return f"the bot wins {figure} against random play, where no skill at all wins {usual}"
        case "runaway":
            return (
                f"whoever is last at half time wins {figure} of games, and would win {usual} if "
                "the second half owed nothing to the first"
            )
        case "unreached" if reading.figure.estimate == 0:
            return f"nobody scored {who} in {reading.figure.deals:,} games"
        case "unreached":
            return f"{who} is scored in {figure} of games"
        case "weak" if reading.figure.estimate == 0:
            return f"the bot never picks {who}{_worth(reading)}"
        case "strong" if reading.figure.estimate == 1:
            return f"the bot picks {who} whenever it can{_worth(reading)}"
    return f"{who} is picked {figure} of the times that it is offered{_worth(reading)}"


def _worth(reading: Reading) -> str:
    if reading.worth is None or reading.worth.figure is None or reading.grade != PROBLEM:
        return ""
    value = reading.worth.figure.estimate
    effect = f", and picking it {'raises' if value > 0 else 'lowers'} the"
    if reading.worth.is_score:
        return f"{effect} final score by about {abs(value):,.1f}"
    return f"{effect} win chance by about {counted(round(100 * abs(value)), 'percentage point')}"


def too_few(reading: Reading) -> str:
    """What more games would settle, of a figure that is too near its limit."""
    limit = reading.allowed.nearest(reading.figure.estimate)
    side, share = "under" if limit == reading.allowed.least else "over", f"{100 * limit:.3g}%"
    if reading.excess > 0:
        fault = "seldom" if side == "under" else "often"
        return f"More games are needed to be sure that this is too {fault} ({side} {share})."
    return f"More games are needed to rule out a rate {side} {share}."


def headline(reading: Reading) -> str:
    """A problem in a few words, as a clause."""
    who, is_high = subject(reading), reading.figure.estimate > reading.allowed.ideal
    return {
        "seat": f"{who} wins too {'often' if is_high else 'seldom'}",
        "ties": "too many games are tied",
        "endless": "some games do not end",
        "winnable": f"the game is too {'easy' if is_high else 'hard'}",
        "skill": "skill hardly matters",
        "runaway": "a player who falls behind stays behind",
        "unreached": f"hardly anyone scores {who}",
        "strong": f"{who} is too strong",
        "weak": f"{who} is too weak",
    }[reading.check]


def joint_headline(readings: Sequence[Reading]) -> str:
    """That of several seats, components or ways to score."""
    check, who = readings[0].check, some_of(_subjects(readings))
    if check == "seat":
        alike = {headline(reading) for reading in readings}
        return alike.pop() if len(alike) == 1 else "the seats are unfair"
    return f"hardly anyone scores {who}" if check == "unreached" else f"{who} are too {check}"


def _subjects(readings: Sequence[Reading]) -> list[str]:
    """Ways to score that share a source name it once, as in "number bonus (4, 5 and 6)"."""
    sources, details = zip(*(reading.of.partition(".")[::2] for reading in readings), strict=True)
    if readings[0].check == "unreached" and len(set(sources)) == 1 and all(details):
        return [words.subject("event", f"{sources[0]}.{some_of(in_reading_order(details))}")]
    return [subject(reading) for reading in readings]


def remedy(fix: Fix, opening: str = "") -> str:
    """What to do about a problem, or what was tried in vain."""
    if not fix.tried:
        return "No option bears on this, so it needs a change to the rules themselves."
    tried = some_of(fix.tried)
    if fix.change is None:
        return f"No change to {tried} helped, {what_is_left(is_cut_short=fix.is_cut_short)}."
    advice = uncapitalised(fix.change.advice)
    if not fix.is_advised:
        nearest = f"The nearest was to {advice}, which {_result(fix)}."
        if fix.is_cut_short:
            return f"There was no time to find a change to {tried} that is enough. {nearest}"
        return f"No change to {tried} was enough. {nearest}"
    status = "confirmed on fresh deals"
    if not fix.is_confirmed:
        status = "but more games are needed to confirm it"
    said = [sentence(advice, opening), f"That {_result(fix)}, {status}."]
    said += [*_costs(fix), *_seat_left(fix)]
    if fix.is_cut_short:
        said.append("There was no time to try every smaller change.")
    return " ".join(said)


def what_is_left(*, is_cut_short: bool) -> str:
    """How a sentence ends that says that nothing worked."""
    return "and there was no time to try more" if is_cut_short else "so it may need a new rule"


def brief_remedy(fix: Fix, opening: str) -> str:
    """A fix among several, without how it was confirmed."""
    assert fix.change is not None
    said = sentence(f"{uncapitalised(fix.change.advice)}, which {_result(fix)}", opening)
    return " ".join([said, *_seat_left(fix)])


def _result(fix: Fix) -> str:
    if fix.after is None:
        return "takes it out of play"
    if fix.after.check == "runaway":  # The change moves what is expected too.
        expected = percent(fix.after.allowed.ideal)
        return f"brings those figures to {figure_of(fix.after)} and {expected}"
    if fix.after.check in OF_COMPONENTS:  # The figure last named is the component's worth.
        return f"takes its pick rate from {figure_of(fix.before)} to {figure_of(fix.after)}"
    return f"brings it to {figure_of(fix.after)}"


def _costs(fix: Fix) -> list[str]:
    if not fix.side_effects:
        return ["No other check clearly gets worse."]
    worst, *others = fix.side_effects
    said = [
        f"A side effect is that {statement(worst)}.",
        f"That {'is' if worst.grade == PROBLEM else 'may be'} a problem of its own.",
    ]
    if others:
        figures = some_of([f"{measure(effect)} (to {figure_of(effect)})" for effect in others])
        said.append(f"It also has a bad effect on {figures}.")
    return said


def _seat_left(fix: Fix) -> list[str]:
    if not fix.left:
        return []
    seat = fix.left[0]
    said = [f"{subject(seat)} then wins {figure_of(seat)}, which may still be unfair."]
    if fix.change is not None and fix.change.is_most_even:
        said.append("No head start was found that suits every seat.")
    return said
