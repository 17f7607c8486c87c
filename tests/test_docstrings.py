"""Shift-Tab on anything public describes its parameters and its result, and its example runs."""

import doctest
import inspect
import pkgutil
import re
import types
import typing
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import pytest
from matplotlib.axes import Axes

import gemsim
from gemsim.compiled.state import BaseState
from gemsim.core.ruleset import Ruleset
from tests.test_public import PUBLIC

# Users get these from functions, so the parameters of their constructors are not public.
MADE_BY_GEMSIM = {gemsim.Game, gemsim.Move, gemsim.Run, gemsim.View}
# No user holds one of these, so a method that needs one is not public.
INNER = (Ruleset, BaseState)


def is_ours(thing):
    return (getattr(thing, "__module__", None) or "").startswith("gemsim.")


def classes_by_name():
    """What an annotation may name although its module imports it only for the type checker."""
    found = pkgutil.walk_packages(gemsim.__path__, "gemsim.")
    modules = [import_module(module.name) for module in found if "__" not in module.name]
    classes = [c for module in modules for _, c in inspect.getmembers(module, inspect.isclass)]
    return {c.__name__: c for c in [*filter(is_ours, classes), Axes, Path]} | {"pd": pd}


CLASSES = classes_by_name()


def hints(function):
    return typing.get_type_hints(function, localns=CLASSES | inspect.unwrap(function).__globals__)


def classes_in(hint):
    """The classes of gemsim's in a type such as `dict[str, Run] | None`."""
    inner = [found for part in typing.get_args(hint) for found in classes_in(part)]
    return [hint, *inner] if inspect.isclass(hint) and is_ours(hint) else inner


def members_of(cls):
    """The public methods and properties, as pairs of a function and whether it is a property."""
    for name, member in inspect.getmembers_static(cls):
        function = getattr(member, "fget", None) or getattr(member, "func", None)
        is_property = function is not None
        function = function or getattr(member, "__func__", member)
        is_named_so = not name.startswith("_") or name == "__call__"
        if is_named_so and inspect.isfunction(function) and is_ours(function):
            needed = [hint for key, hint in hints(function).items() if key != "return"]
            if not any(set(INNER) & set(c.__mro__) for hint in needed for c in classes_in(hint)):
                yield function, is_property


def public_things():
    """Everything exported, then the members of each class that is exported or returned."""
    values = [
        getattr(import_module(at), name) for at, names in PUBLIC.items() for name in names.split()
    ]
    things = {value: "exported" for value in values if callable(value)}
    queue = list(things)
    for thing in queue:
        if inspect.isclass(thing) and gemsim.Prototype in thing.__mro__[1:]:
            reached = {}  # A built-in game's methods are its rules, which are read as source.
        elif inspect.isclass(thing):
            role = "rule" if thing is gemsim.Prototype else "method"
            reached = {f: "property" if is_it else role for f, is_it in members_of(thing)}
        else:
            reached = dict.fromkeys(classes_in(hints(thing).get("return")), "returned")
        queue += [new for new in reached if new not in things]
        things = reached | things
    return {thing: things[thing] for thing in queue}


THINGS = public_things()


def name_of(thing):
    return f"{thing.__module__.removeprefix('gemsim.')}.{thing.__qualname__}"


def section(doc, title):
    """The indented lines under a heading such as `Args:`."""
    found = re.search(rf"^{title}:\n((?:    .*\n|\n)*)", doc + "\n", re.MULTILINE)
    return found[1].strip("\n") if found else ""


def is_any(hint):
    is_union = typing.get_origin(hint) in (typing.Union, types.UnionType)
    return hint is Any or (is_union and any(map(is_any, typing.get_args(hint))))


def called_as(thing, role):
    """The function whose parameters a user gives, if there is one."""
    if not inspect.isclass(thing):
        return thing
    is_called = role == "exported" and thing not in MADE_BY_GEMSIM
    return thing.__init__ if is_called and inspect.isfunction(thing.__init__) else None


def faults(thing, role="exported"):
    """What a docstring or a signature lacks. Without parameters, a member needs only a summary."""
    doc, function = inspect.cleandoc(thing.__doc__ or ""), called_as(thing, role)
    typed = hints(function) if function else {}
    names = inspect.signature(function).parameters if function else ()
    names = [name for name in names if name not in ("self", "cls")]
    described = re.findall(r"^    \**(\w+): +\S", section(doc, "Args"), re.MULTILINE)
    found = [] if doc else ["no docstring"]
    found += [f"{name} is left out" for name in names if name not in described]
    found += [f"{name} is no parameter" for name in described if name not in names]
    found += [f"{name} is typed Any" for name in names if is_any(typed.get(name, Any))]
    if role == "exported" or names:
        returns = not inspect.isclass(thing) and typed.get("return") is not types.NoneType
        if returns and not (section(doc, "Returns") or section(doc, "Yields")):
            found.append("no Returns")
        # A method of `Prototype` works only inside a game, such as the class's example.
        if role != "rule" and ">>> " not in section(doc, "Examples"):
            found.append("no example")
    return found


def examples_of(thing):
    return doctest.DocTestParser().get_examples(thing.__doc__ or "")


def failures_of(thing):
    """What doctest says of the examples that do not give what they show."""
    test = doctest.DocTest(examples_of(thing), {"__name__": "__main__"}, thing.__name__, "", 0, "")
    said = []
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    doctest.DocTestRunner(verbose=False, optionflags=flags).run(test, out=said.append)
    return "".join(said)


@pytest.mark.parametrize("thing", THINGS, ids=name_of)
def test_the_docstring_is_whole(thing):
    assert faults(thing, THINGS[thing]) == []


@pytest.mark.exhaustive
@pytest.mark.parametrize("thing", [*filter(examples_of, THINGS)], ids=name_of)
def test_the_example_gives_what_it_shows(thing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if failures := failures_of(thing):
        pytest.fail(failures, pytrace=False)


@pytest.mark.parametrize(
    "name", sorted({*gemsim.kit.__all__} - {"option", "sheet", "Pile", "Secret"})
)
def test_an_example_of_the_kit_is_part_of_the_game_that_registers_example_plays(name):
    """These work only in a compiled game, and one game for all of them compiles once."""
    played = {example.source for example in examples_of(gemsim.register)}
    shown = {example.source for example in examples_of(getattr(gemsim.kit, name))}
    assert shown <= played
    assert any(f"kit.{name}(" in source for source in shown)


def test_the_search_reaches_inherited_members_and_those_of_what_is_returned():
    found = {thing.__qualname__ for thing in THINGS}
    assert found >= {"sweep", "Game.play", "BasePosition.scores", "Report.save", "Explorer.wait"}
    assert found >= {"Comparison.plot", "WeightedBot.weights", "BuiltInBot.__call__"}
    assert found.isdisjoint({"BuiltInBot.compiled", "Widget.close"})


def test_the_checks_see_each_kind_of_fault():
    anything = Annotated[Any, "under another name"]

    def careless(game: str, bots: anything, seed: Any | None, rules) -> int:
        """Play.

        Args:
            bots: Who plays.
            seed: The luck.
            rules: The options.
            players: It has gone.
        """

    def boastful() -> None:
        """Add.

        Examples:
            >>> 1 + 1
            3
        """

    assert faults(careless) == [
        "game is left out",
        "players is no parameter",
        *(f"{name} is typed Any" for name in ("bots", "seed", "rules")),
        "no Returns",
        "no example",
    ]
    assert faults(boastful) == []
    assert "Got:\n    2" in failures_of(boastful)
