"""The sources of points that a prototype's code names, whether or not they ever come up.

It errs towards silence. Code that an option may switch off is not read, and nor are penalties.
"""

import ast
import inspect
import textwrap
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from gemsim.plain.prototype import Prototype

_ENTRIES = ("play", "resolve")


def written_sources(kind: type[Prototype], options: Mapping[str, Any]) -> set[str]:
    """Each source that is spelled out in a call of `award` which these options leave in play."""
    is_on = {name for name, value in options.items() if type(value) is int and value > 0}
    switches = {"players", *options} - is_on
    found, read, waiting = set[str](), set[str](), list(_ENTRIES)
    while waiting:
        read.add(name := waiting.pop())
        for call in _calls(_body_of(kind, name), switches):
            assert isinstance(call.func, ast.Attribute)
            if call.func.attr == "award":
                found.update(_source_of(call, switches))
            elif call.func.attr not in read:
                waiting.append(call.func.attr)
    return found


def _body_of(kind: type[Prototype], name: str) -> list[ast.stmt]:
    """Nothing for what is not the designer's own method, or has no text to read."""
    method = getattr(kind, name, None)
    if not inspect.isfunction(method) or method.__module__.startswith("gemsim."):
        return []
    try:
        return ast.parse(textwrap.dedent(inspect.getsource(method))).body
    except (OSError, SyntaxError):
        return []


def _mentions(node: ast.AST, names: Collection[str]) -> bool:
    return any(isinstance(part, ast.Attribute) and part.attr in names for part in ast.walk(node))


def _calls(nodes: Collection[ast.AST], switches: Collection[str]) -> Iterator[ast.Call]:
    """The calls of methods, as far as they cannot hang on a switch."""
    for node in nodes:
        deciding = [getattr(node, part, None) for part in ("test", "iter", "subject")]
        if isinstance(node, ast.Assign | ast.BoolOp):
            deciding.append(node)
        if any(part and _is_switch(part, switches) for part in deciding):
            if isinstance(node, ast.If) and not _leaves(node):
                continue
            return
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            yield node
        yield from _calls([*ast.iter_child_nodes(node)], switches)


def _is_switch(node: ast.AST, switches: Collection[str]) -> bool:
    """The number of players is one where it is tested, and not where it counts round the table."""
    compared = (part for part in ast.walk(node) if isinstance(part, ast.Compare))
    return _mentions(node, {*switches} - {"players"}) or any(
        isinstance(part.left, ast.Attribute) and part.left.attr == "players" for part in compared
    )


def _leaves(node: ast.If) -> bool:
    return any(isinstance(part, ast.Return | ast.Continue | ast.Break) for part in ast.walk(node))


def _source_of(call: ast.Call, switches: Collection[str]) -> Iterator[str]:
    given = dict(zip(("seat", "points", "source"), call.args, strict=False))
    given |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    points, source = given.get("points"), given.get("source")
    if points is None or "-" in ast.unparse(points) or _mentions(points, switches):
        return
    if isinstance(source, ast.Constant) and isinstance(source.value, str):
        yield source.value
