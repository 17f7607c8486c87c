"""The arguments that commands share, and reading their text."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from gemsim.core.options import typed_value
from gemsim.core.registry import spec_of
from gemsim.core.rule_files import read_rules
from gemsim.errors import GemsimError
from gemsim.support.text import shown

GameName = Annotated[
    str,
    Argument(
        metavar="GAME",
        help="gems, spider, pavilion, or your prototype's file: picnic.py or games.py:Picnic.",
    ),
]
Bots = Annotated[
    str | None, Option(metavar="NAMES", help="One for all seats, or one each: greedy,random.")
]
CheckingBots = Annotated[
    str | None, Option(metavar="NAMES", help="The main bot, then those that check its findings.")
]
Limits = Annotated[
    list[str] | None,
    Option(metavar="CHECK=VALUE", help="Your own limit, such as ties=0.2. Repeatable."),
]


@dataclass(frozen=True)
class Setup:
    """The flags of every command that plays games."""

    players: Annotated[int | None, Option(help="The number of seats. By default, the fewest.")] = (
        None
    )
    seed: Annotated[int, Option(help="The same seed gives the same games.")] = 0
    preset: Annotated[str, Option(metavar="NAME", help="A named set of options.")] = "default"
    rules: Annotated[
        Path | None, Option("--rules", metavar="FILE", help="Options from a TOML or JSON file.")
    ] = None
    sets: Annotated[
        list[str] | None,
        Option(
            "--set",
            metavar="NAME=VALUE",
            help="One option, such as copies=3 or wild_order=red,blue. Repeatable; overrides "
            "--rules.",
        ),
    ] = None
    jobs: Annotated[int, Option(help="How many cores to use, where -1 means all.")] = -1

    def keywords(self, game: str) -> dict[str, Any]:
        """The same, as the library takes them."""
        preset, rules = self.preset, dict[str, Any]()
        if self.rules is not None:
            preset, rules = read_rules(spec_of(game), preset, self.rules)
        for name, text in _assignments("--set", "copies=3", self.sets):
            rules = {key: value for key, value in rules.items() if not key.startswith(f"{name}.")}
            rules[name] = typed_value(text)
        played = {"players": self.players, "seed": self.seed, "preset": preset}
        return played | {
            "rules": rules or None,
            "n_jobs": self.jobs,
            "progress": sys.stderr.isatty(),
        }


@dataclass(frozen=True)
class Output:
    """The flags that say where a command keeps its games and writes its report."""

    out: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Keep the games here. The same command then resumes."),
    ] = None
    overwrite: Annotated[
        bool, Option("--overwrite", help="Play afresh, in place of the same run in --out.")
    ] = False
    resume: Annotated[
        bool,
        Option("--resume", help="Resume even if --out was played by another gemsim or Python."),
    ] = False
    report: Annotated[
        list[Path] | None,
        Option(
            "--report",
            metavar="FILE",
            help="Also write a report: .html, .pdf, .xlsx, or a folder for CSV. Repeatable.",
        ),
    ] = None
    overwrite_report: Annotated[
        bool,
        Option("--overwrite-report", help="Replace a --report file that is not an earlier report."),
    ] = False


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each field of a parameter such as `setup: Setup` as a flag of its own."""
    own = signature(command).parameters
    groups = {name: p.annotation for name, p in own.items() if p.annotation in (Setup, Output)}

    @wraps(command)
    def grouped(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in fields(group)})
        command(**values)

    flags = [parameter for name, parameter in own.items() if name not in groups]
    flags += [flag for group in groups.values() for flag in signature(group).parameters.values()]
    grouped.__signature__ = Signature(flags)  # type: ignore[attr-defined]
    return grouped


def names(text: str | None) -> list[str] | None:
    """Names with commas between."""
    return None if text is None else [name.strip() for name in text.split(",")]


def _assignments(flag: str, example: str, given: list[str] | None) -> Iterator[tuple[str, str]]:
    for assignment in given or []:
        name, equals, text = assignment.partition("=")
        if not equals:
            raise GemsimError(
                f"{flag} takes name=value, such as {example}, not {shown(assignment)}."
            )
        yield name.strip(), text.strip()


def limits(given: list[str] | None) -> dict[str, Any]:
    """The limits of a diagnosis: `ties=0.2`, or `winnable=0.3,0.7`."""
    return {name: typed_value(text) for name, text in _assignments("--limit", "ties=0.2", given)}


def varied(given: list[str]) -> dict[str, Any]:
    """The values to sweep: `0..10`, `0..10..2` with a step, `a,b`, or lists as `a,b;b,a`."""
    found: dict[str, Any] = {}
    for name, text in _assignments("--vary", "figurine_points=0..10", given):
        if name in found:
            raise GemsimError(f"--vary names {name} twice. Give all its values at once, as in 1,3.")
        if span := re.fullmatch(r"(-?\d{1,9})\.\.(-?\d{1,9})(?:\.\.([1-9]\d{0,8}))?", text):
            found[name] = range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))
        elif re.fullmatch(r"\d+ *[-:] *\d+", text):
            raise GemsimError(
                f"Write a range with two dots: {name}={re.sub(' *[-:] *', '..', text)}"
            )
        elif ";" in text:
            found[name] = [typed_value(item) for item in text.split(";") if item.strip()]
        else:
            values = typed_value(text)
            found[name] = values if isinstance(values, list) else [values]
    return found
