"""The Python that gives a result again."""

import functools
import inspect
import keyword
import math
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from numbers import Integral, Real
from typing import Any, ParamSpec, TypeVar

import numpy as np

from gemsim.analysis.metrics import Selection
from gemsim.analysis.results import keep_call
from gemsim.analysis.words import in_order
from gemsim.bots.base import Bot, BuiltInBot
from gemsim.bots.heuristic import Heuristic
from gemsim.bots.learning.course import TRAINING_SECONDS
from gemsim.bots.lineup import as_bot
from gemsim.bots.python import PythonBot, is_python_bot
from gemsim.core.options import new_values, plain
from gemsim.core.registry import BUILT_IN, GameLike, ruleset_of, spec_of
from gemsim.errors import GemsimError
from gemsim.runs.run import Run, bots_of, store_of
from gemsim.support.text import counted, listed, plural

P = ParamSpec("P")
R = TypeVar("R")

LINE = 88
MOST_ITEMS = 10_000  # Of a generator, which may be endless. No argument takes as many.
_NO_EFFECT = ("n_jobs", "progress", "out", "overwrite", "resume")
_TAKEN = ("a", "b", "baseline", "variant", "result", "gemsim")  # The code's own variables.
TRAINED_AFRESH = (
    "# This may not give the same games, because it trains the bot {!r} afresh.\n"
    "# In a sweep and in the explorer, that bot goes on from the baseline's weights."
)


@dataclass(frozen=True)
class Name:
    """A variable in the code."""

    text: str


def _variable(name: str, kind: str = "bot") -> str:
    """A designer's bots and metrics are not stored, so the code refers to each by its name."""
    word = re.sub(r"\W+", "_", name).strip("_")
    is_free = word.isidentifier() and not keyword.iskeyword(word) and word not in _TAKEN
    return word if is_free else f"{kind}_{word}"


def source(value: Any) -> str:
    """A setting as Python."""
    value = plain(value)
    if isinstance(value, Name):
        return value.text
    if hasattr(value, "__gemsim_spec__"):
        return repr(spec_of(value).name)
    if isinstance(value, BuiltInBot):
        style = value.parameters().get("style")
        is_named = value == type(value)() or (style and value == Heuristic(style=style))
        return repr(value.name) if is_named else f"gemsim.bots.{value!r}"
    if isinstance(value, Bot) or is_python_bot(value):
        return _variable((value if isinstance(value, Bot) else PythonBot(value)).name)
    if isinstance(value, Mapping):  # A metric's function may stand for its name.
        entries = (f"{source(getattr(k, '__name__', k))}: {source(v)}" for k, v in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    if isinstance(value, str):
        return str.__repr__(value)  # Also for an enum's member.
    if isinstance(value, Real) and not isinstance(value, bool):
        if isinstance(value, Integral):
            return repr(int(value))
        return repr(float(value)) if math.isfinite(value) else f"float('{value}')"
    if isinstance(value, Iterable) and not isinstance(value, range):
        items = in_order(value) if isinstance(value, set | frozenset) else value
        return f"[{', '.join(map(source, items))}]"
    return repr(value)


def _wrapped(argument: str) -> str:
    """One argument on lines of its own. A long list breaks between its items."""
    lines, is_plain = ["   "], not set(argument) & set('\\"')  # Or a quote might be inside a text.
    for piece in re.split("(?<=',) (?=')", f"{argument},") if is_plain else [f"{argument},"]:
        if len(lines[-1]) > 8 and len(lines[-1] + piece) >= LINE:
            lines.append("       ")
        lines[-1] += f" {piece}"
    return "\n".join(lines)


def call(function: str, *arguments: Any, **keywords: Any) -> str:
    """A call of one of gemsim's functions, on one line if it fits."""
    selection, comment = Selection.of(keywords.get("metrics")), ""
    if own := [_variable(name, "metric") for name in selection.metrics if name in selection.own]:
        comment = f"  # First define your {plural('metric', len(own))} {listed(own)}."
    if selection.asked and (own or selection is keywords["metrics"]):
        written = [_metric(name, selection) for name in selection.asked]
        keywords["metrics"] = written if len(written) > 1 else written[0]
    parts = [*map(source, arguments), *(f"{k}={source(v)}" for k, v in keywords.items())]
    line = f"gemsim.{function}({', '.join(parts)})"
    if len(line) <= LINE - 12:
        return line + comment
    return "\n".join([f"gemsim.{function}(", *map(_wrapped, parts), ")"]) + comment


def _metric(name: str, selection: Selection) -> Any:
    """A function is in a mapping, unless the variable that stands for it gives it its name."""
    if name not in selection.own:
        return name
    variable = _variable(name, "metric")
    is_named_so = getattr(selection.own[name].function, "__name__", None) == name == variable
    return Name(variable) if is_named_so else {name: Name(variable)}


def chosen(metrics: Any, tolerance: Any, level: float) -> dict[str, Any]:
    """Those arguments of a comparison that are not the defaults."""
    given = {"metrics": metrics, "tolerance": tolerance, "level": None if level == 0.95 else level}
    return {name: value for name, value in given.items() if value is not None}


def spelled_out(game: GameLike, preset: str, rules: Any) -> dict[str, Any]:
    """The `preset` and `rules` arguments that matter, with a deck's cards in place of its file."""
    changes = dict(rules or {})
    with suppress(GemsimError):  # A game from outside the package may not be registered.
        options = ruleset_of(game, preset, rules).options
        changes = options.changes_from(ruleset_of(game, preset).options)
    return ({} if preset == "default" else {"preset": preset}) | (
        {"rules": changes} if changes else {}
    )


def run_code(run: Run) -> str:
    """The call that plays a run's games."""
    settings, known = run.settings, bots_of(run)
    bots = [known.get(name) or Name(_variable(name)) for name in settings["bots"]]
    seats: dict[str, Any] = {"bots": bots}
    if len(set(settings["bots"])) == 1:
        seats = {"bots": bots[0], "players": settings["players"]}
    usual = {"rotate": True, "repeats": 1, "log_moves": True}
    played_under = store_of(run).played_under
    code = call(
        "simulate",
        settings["game"],
        **seats,
        games=settings["games"],
        seed=settings["seed"],
        **spelled_out(settings["game"], settings["preset"], played_under),
        **{key: settings[key] for key in usual if settings[key] != usual[key]},
        **({"start": Name(repr(settings["start"]))} if "start" in settings else {}),
    )
    if not store_of(run).is_rescored:
        return code
    changed = new_values(store_of(run).all_rules(as_played=True), store_of(run).all_rules())
    return call("rescore", Name(code.replace("\n", "\n    ")), changed) + ".run"


def script(runs: list[Run], *lines: str) -> str:
    """Some lines as a whole program, with a word on what it needs besides."""
    own = {
        bot["name"]
        for run in runs
        for bot in store_of(run).manifest["bots"]
        if bot["kind"] == "python"
    }
    stopped = [
        f"# A run was stopped after {counted(len(run), 'game')}. "
        f"This plays all {run.settings['games']:,}."
        for run in runs
        if not run.is_complete
    ]
    return script_of(runs[0].settings["game"], own, *stopped, *_on_training(runs, lines), *lines)


def _on_training(runs: list[Run], lines: Iterable[str]) -> list[str]:
    """What may keep a bot that learns from playing as it did. A sweep repeats its own training."""
    learnt = [(run, name) for run in runs for name in store_of(run).manifest.get("weights", {})]
    if any("gemsim.simulate(" in line for line in lines):
        for run, name in learnt:
            if not _learns_the_same(run, name):
                return [TRAINED_AFRESH.format(name)]
    if learnt and (seconds := os.environ.get(TRAINING_SECONDS)):
        return [f"# For the same games, set the environment variable {TRAINING_SECONDS}={seconds}."]
    return []


def _learns_the_same(run: Run, name: str) -> bool:
    """Whether `simulate` is known to give a bot the weights with which it played a run."""
    store = store_of(run)
    settings, digest = store.settings, store.manifest["weights"][name]
    try:
        ruleset = ruleset_of(settings["game"], settings["preset"], store.played_under)
        bot = as_bot(bots_of(run).get(name), ruleset)
    except GemsimError:  # A stored run's game may not be defined.
        return False
    training = bot.training
    return training is not None and training.is_known_to_give(ruleset, settings["players"], digest)


def script_of(game: str, own_bots: Iterable[str], *lines: str) -> str:
    """`script` for games that are in no run."""
    needs = [f"your bot {_variable(name)}" for name in sorted(own_bots)]
    needs += [] if game in BUILT_IN else [f"your game {game!r}"]
    first = [f"# First define {' and '.join(needs)}."] if needs else []
    return "\n".join(["import gemsim", "", *first, *lines]) + "\n"


def lasting(value: Any) -> Any:
    """`value`, with each generator, dictionary view, Series and the like in it as a list.

    An analysis and its code then read the same items. A set has no order, so it stays one.
    """
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: lasting(item) for key, item in value.items()}
    is_listing = isinstance(value, Iterable) and not hasattr(value, "columns")  # No DataFrame.
    is_kept = isinstance(value, str | bytes | range | set | frozenset) or is_python_bot(value)
    if is_kept or not is_listing:
        return value
    items = map(lasting, value if isinstance(value, Collection) else islice(value, MOST_ITEMS))
    return tuple(items) if isinstance(value, tuple) else list(items)


def recorded(name: str, game: str | None = None) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Make an analysis keep the call that made its result, for `call_of`."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        signature = inspect.signature(function)

        @functools.wraps(function)
        def recording(*arguments: P.args, **keywords: P.kwargs) -> R:
            try:
                given = lasting(signature.bind(*arguments, **keywords).arguments)
            except TypeError:
                return function(*arguments, **keywords)  # Python's own message names the function.
            result: Any = function(**given)  # type: ignore[call-arg]
            rules = spelled_out(
                game or given["game"], given.pop("preset", "default"), given.pop("rules", None)
            )
            first = [given.pop(key) for key in ("game", "options") if key in given]
            kept = {key: value for key, value in given.items() if key not in _NO_EFFECT}
            keep_call(result, call(name, *first, **kept, **rules))
            return result  # type: ignore[no-any-return]

        return recording

    return decorate
