"""The end of every report: all that is needed to judge it and to make it again."""

import inspect
import json
import platform
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from importlib.metadata import version
from itertools import chain
from typing import Any

import pandas as pd

from gemsim.analysis.words import label_of
from gemsim.bots.lineup import BUILT_IN
from gemsim.core import registry
from gemsim.core.labels import changes_in_words
from gemsim.core.options import all_values
from gemsim.core.spec import GameSpec
from gemsim.errors import GemsimError
from gemsim.play.base import ruleset_in
from gemsim.play.game import Game
from gemsim.reports.document import Block, Chapter, Items, Table, Text
from gemsim.runs.run import Run, store_of
from gemsim.support.text import listed, plural
from gemsim.version import __version__


def _card(row: dict[str, Any]) -> str:
    cells = {name: cell for name, cell in row.items() if name != "name" and cell != ""}
    return ", ".join(f"{name.replace('_', ' ')} {cell}" for name, cell in cells.items())


def _cells(values: Mapping[str, Any]) -> dict[str, Any]:
    """Each option's value. A deck reads best as counts, and a sheet with a row for each card."""
    cells: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
            cells |= {f"{name}: {row['name']}": _card(row) for row in value}
        elif isinstance(value, list) and len(value) > 12:
            cells[name] = ", ".join(f"{item} ×{count}" for item, count in Counter(value).items())
        else:
            cells[name] = label_of(value)
    return cells


def _changed(spec: GameSpec, rules: dict[str, dict[str, Any]]) -> set[str]:
    declared = spec.options.declared()
    return {
        name
        for values in rules.values()
        for name, value in values.items()
        if name not in declared or value != declared[name].default
    }


def changed_rules(game: str, rules: dict[str, Any]) -> str:
    """A sentence for the top of a report, if its rules are not the defaults."""
    if not registry.is_known(game):
        return ""
    options = registry.ruleset_of(game).options
    changes = changes_in_words(all_values(options), all_values(options) | rules, type(options))
    return f"Changed from the default rules: {changes}." if changes else ""


def _named_anywhere(family: str, rules: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """A house rule that is on in one column is spelled out in all."""
    named = {name for values in rules.values() for name in values}
    return {
        title: {n: v for n, v in registry.with_house_rules(family, values).items() if n in named}
        for title, values in rules.items()
    }


def _rows(rules: Iterable[Iterable[str]], columns: Iterable[Iterable[str]]) -> dict[str, str]:
    """Each row's option, in the order of the rules. The cards of all columns stay together."""
    rows: dict[str, list[str]] = {option: [] for options in rules for option in options}
    for row in chain(*columns):
        if (option := row.partition(": ")[0]) in rows:
            rows[option].append(row)
    return {row: option for option, own in rows.items() for row in own}


def _rules(spec: GameSpec | None, rules: dict[str, dict[str, Any]]) -> Table:
    cells = {title: _cells(values) for title, values in rules.items()}
    declared = spec.options.declared() if spec else {}
    defaults = _cells({name: option.default for name, option in declared.items()})
    rows = _rows(rules.values(), [*cells.values(), defaults])
    table = pd.DataFrame(cells, pd.Index(rows, name="option"), dtype=object)
    if spec is not None:
        for name, default in defaults.items():
            if all(column.get(name) == default for column in cells.values()):
                defaults[name] = "the same"
        for title, values in rules.items():
            with suppress(GemsimError):  # A designer's game may have other options by now.
                table.loc[list(spec.options.resolve({}, values).unused()), title] = "not used"
        table["default"] = pd.Series(defaults, dtype=object)
        firsts = {of: row for row, of in reversed(rows.items()) if of in declared}
        table["meaning"] = pd.Series(
            {row: declared[of].description.replace("`", "") for of, row in firsts.items()}
        )
    return Table("rules", table.reset_index(), table.reset_index())


def _bots(spec: GameSpec | None, runs: Sequence[Run]) -> Table:
    bots = {json.dumps(bot): bot for run in runs for bot in store_of(run).manifest["bots"]}
    styles, rows = spec.strategy.styles if spec else {}, []
    for bot in bots.values():
        settings = {
            key: value for key, value in bot["parameters"].items() if value or value is False
        }
        plays = "A bot written in Python."
        if bot["kind"] in BUILT_IN:
            plays = (inspect.getdoc(BUILT_IN[bot["kind"]]) or "").partition("\n")[0]
            style = styles.get(settings.get("style", bot["name"]))
            plays = style.description if style else plays
        if isinstance(weights := settings.get("weights"), dict):
            settings["weights"] = {name: round(weight, 4) for name, weight in weights.items()}
        rows.append({"bot": bot["name"], "plays": plays, "settings": label_of(settings)})
    return Table("bots", pd.DataFrame(rows), pd.DataFrame(rows))


def _versions(runs: Sequence[Run]) -> str:
    def all_of(key: str) -> str:
        return listed(sorted({str(store_of(run).manifest.get(key)) for run in runs}))

    libraries = ", ".join(
        f"{name} {version(name)}" for name in ("numba", "numpy", "pandas", "scipy")
    )
    return (
        f"The games were played by gemsim {all_of('gemsim_version')} under version "
        f"{all_of('rules_version')} of the rules. The report was made by gemsim {__version__}, "
        f"with Python {platform.python_version()}, {libraries}."
    )


def game_appendix(game: Game, rules: dict[str, dict[str, Any]], code: str) -> Chapter:
    """The same as `appendix` for a single game, which is in no run."""
    spec = ruleset_in(game).spec
    blocks: list[Block] = [
        Text("The rules in force", "heading"),
        _rules(spec, rules),
        Text("The code that reproduces it", "heading"),
        Text(f"This was made by gemsim {__version__}, under version {spec.version} of the rules."),
        Text(code, "code"),
    ]
    return Chapter("How this was made", blocks)


def appendix(runs: Sequence[Run], rules: dict[str, dict[str, Any]], code: str) -> Chapter:
    """`rules` has the values of the options under each of its column titles."""
    game = runs[0].settings["game"]
    spec = registry.spec_of(game) if registry.is_known(game) else None
    seeds = sorted({run.settings["seed"] for run in runs})
    rules = _named_anywhere(store_of(runs[0]).family, rules)
    blocks: list[Block] = [Text("The rules in force", "heading"), _rules(spec, rules)]
    if spec and spec.assumptions:
        changed = _changed(spec, rules)
        points = [text for text, options in spec.assumptions.items() if changed.isdisjoint(options)]
        blocks += [Text("Assumed points", "heading"), Items(points)]
    blocks += [
        Text("Bots", "heading"),
        _bots(spec, runs),
        Text("Seeds and versions", "heading"),
        Text(
            f"The deals come from {plural('seed', len(seeds))} {listed([*map(str, seeds)])}. "
            f"{_versions(runs)}"
        ),
        Text("The code that reproduces it", "heading"),
        Text(code, "code"),
    ]
    return Chapter("How this was made", blocks)
