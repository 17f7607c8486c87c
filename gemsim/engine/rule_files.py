"""A game's options from a TOML or JSON file."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from gemsim.engine.spec import GameSpec
from gemsim.errors import GemsimError, one_of, shown
from gemsim.files import as_path
from gemsim.sheets import read_text

SUFFIXES = (".toml", ".json")


def is_rules_file(rules: object) -> bool:
    """Whether `rules` names a file."""
    is_named = isinstance(rules, str) and rules.lower().endswith(SUFFIXES)
    return is_named or isinstance(rules, os.PathLike)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {shown(key)} is given twice")
        found[key] = value
    return found


def _parse(path: Path) -> dict[str, Any]:
    kind = path.suffix.lower()
    if kind not in SUFFIXES:
        raise GemsimError(f"A rules file is named *.toml or *.json, and {path} is not.")
    text = read_text(path).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise GemsimError(f"{path} is empty.")
    try:
        if kind == ".toml":
            return tomllib.loads(text)
        content = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        hint = ' Text goes in straight quotes, as in "same", and a path takes / for \\.'
        hint *= bool(re.search("value|escape|Unescaped", str(error)))
        raise GemsimError(f"{path} is not valid {kind[1:].upper()}: {error}.{hint}") from None
    if not isinstance(content, dict):
        raise GemsimError(f"{path} must map option names to values, not {shown(content)}.")
    return content


def read_rules(spec: GameSpec, preset: object, file: object) -> tuple[str, dict[str, Any]]:
    """The preset and the checked changes to it. A file that they name lies beside this one."""
    path = as_path("rules", file)
    content = _parse(path)
    try:
        if str(game := content.pop("game", spec.name)).strip().casefold() != spec.name.casefold():
            raise GemsimError(f"these are rules for {shown(game)}, not for {spec.name}.")
        own = content.pop("preset", preset)
        if preset not in ("default", own):
            raise GemsimError(f"it has the preset {shown(own)}, and {shown(preset)} was asked for.")
        name = one_of(f"{spec.name} preset", own, spec.presets)
        is_nested = list(content) == ["rules"] and isinstance(content["rules"], dict)
        rules = _as_arguments(content["rules"] if is_nested else content, spec, path.parent)
        spec.options.resolve(spec.presets[name], rules)
    except GemsimError as error:
        raise GemsimError(f"{path}: {error}") from None
    return name, rules


def _as_arguments(content: dict[str, Any], spec: GameSpec, folder: Path) -> dict[str, Any]:
    declared, rules = spec.options.declared(), dict(content)
    for name, value in content.items():
        if name not in declared:
            continue
        if declared[name].takes_file and isinstance(value, str):
            rules[name] = folder / os.path.expanduser(value)
        elif isinstance(declared[name].default, list) and isinstance(value, dict):
            del rules[name]  # TOML reads `number_bonus.1 = 5` as a table.
            rules |= {f"{name}.{entry}": item for entry, item in value.items()}
    return rules
