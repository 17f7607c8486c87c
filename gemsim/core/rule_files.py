"""A game's options from a TOML or JSON file."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from gemsim.core.options import marked
from gemsim.core.spec import GameSpec
from gemsim.errors import GemsimError
from gemsim.support.checks import one_of
from gemsim.support.files import as_path
from gemsim.support.sheets.decoding import read_text
from gemsim.support.text import shown

SUFFIXES = (".toml", ".json")
MAX_KEY_PARTS = 16

_TEXT_OR_COMMENT = re.compile(
    r'(?s:"""(?:[^"\\]|\\.|"(?!""))*+"{0,5})'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#.*"
)
_LONG_KEY = re.compile(rf"(?:\.[\w \t-]*+){{{MAX_KEY_PARTS}}}")
# Slips that a parser's own words do not explain, as they look outside texts and comments.
_SLIPS = {
    "```": "Delete the lines of backticks.",
    r"[^\S \t\n]": "It has a special space, as a word processor writes. Type the spaces again.",
    r"(?m)^[ \t,]*+/[/*]": "JSON has no comments, and in TOML one begins with #.",
    r"\A\s*+\{(?s:.*),\s*+[]}]": "JSON allows no comma before a closing bracket.",
}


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


def _bare(text: str) -> str:
    """A file's lines, with _ in place of each quoted text and comment."""
    return _TEXT_OR_COMMENT.sub(lambda found: "_" + "\n" * found[0].count("\n"), text)


def _check_keys(path: Path, toml: str) -> None:
    """Refuse a key of very many parts, over which `tomllib` would take minutes."""
    bare = _bare(toml)
    if found := _LONG_KEY.search(bare):
        line = bare.count("\n", 0, found.start()) + 1
        raise GemsimError(
            f"{path}, line {line}: a key has more than {MAX_KEY_PARTS} parts. "
            "An option's name has one or two, as in star_bonus.red."
        )


def _cause(error: Exception, text: str) -> str:
    if isinstance(error, RecursionError):
        return "its brackets are nested too deeply."
    bare = _bare(text)
    for pattern, hint in _SLIPS.items():
        if re.search(pattern, bare):
            return f"{error}. {hint}"
    if re.search("value|escape|Unescaped", str(error)):
        return f'{error}. Text goes in straight quotes, as in "same", and a path takes / for \\.'
    return f"{error}."


def _parse(path: Path) -> dict[str, Any]:
    kind = path.suffix.lower()
    if kind not in SUFFIXES:
        raise GemsimError(f"A rules file is named *.toml or *.json, and {path} is not.")
    text = read_text(path).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise GemsimError(f"{path} is empty.")
    try:
        if kind == ".toml":
            _check_keys(path, text)
            return tomllib.loads(text)
        content = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise GemsimError(
            f"{path} is not valid {kind[1:].upper()}: {_cause(error, text)}"
        ) from None
    if not isinstance(content, dict):
        raise GemsimError(f"{path} must map option names to values, not {shown(content)}.")
    return content


def read_rules(spec: GameSpec, preset: object, file: object) -> tuple[str, dict[str, Any]]:
    """The preset and the checked changes to it. A file that they name lies beside this one."""
    path = as_path("rules", file)
    content = _parse(path)
    try:
        game = content.pop("game", spec.name)
        if not isinstance(game, str) or game.strip().casefold() != spec.name.casefold():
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
    lists = [name for name, info in declared.items() if isinstance(info.default, list)]
    lists += marked(spec.options, "seat_rule")
    for name, value in content.items():
        if name not in declared:
            continue
        if declared[name].takes_file and isinstance(value, str):
            rules[name] = folder / os.path.expanduser(value)
        elif name in lists and isinstance(value, dict):
            del rules[name]  # TOML reads `number_bonus.1 = 5` as a table.
            rules |= {f"{name}.{entry}": item for entry, item in value.items()}
    return rules
