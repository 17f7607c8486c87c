"""The adapter for bots written in Python."""

import copy
import inspect
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

import cloudpickle
import numpy as np

from gemsim.bots.base import Bot, checked_name
from gemsim.core.ruleset import Ruleset
from gemsim.errors import GemsimError
from gemsim.plain.ruleset import PlainRuleset
from gemsim.play.view import View
from gemsim.support.bytecode import source_hash
from gemsim.support.code_hash import code_hash
from gemsim.support.text import shown

Chooser = Callable[[View, np.random.Generator], Any]


class PythonBot(Bot):
    """A function `bot(view, rng)`, or an object that is callable so or has `choose(view, rng)`."""

    kind = "python"

    def __init__(self, player: Any) -> None:
        if isinstance(player, type):
            raise GemsimError(f"A bot is an object, not a class. Use {player.__name__}().")
        self.name = checked_name(_name_of(player))
        self._player = player
        _check_call(self.name, self.fresh())

    def parameters(self) -> dict[str, Any]:
        """The bot's simple attributes. They describe it, and are not enough to make it again."""
        player = self._player
        values = player.keywords if isinstance(player, partial) else getattr(player, "__dict__", {})
        simple = (bool, int, float, str, list, tuple, dict)
        return {
            key: shown(value, 200)
            for key, value in values.items()
            if isinstance(value, simple) and not key.startswith("_") and key != "name"
        }

    def fingerprint(self) -> str:
        """A hash of the bot's code. Many edits change it, but not all: data in a file does not."""
        return code_hash(self._functions())

    def has_fingerprint(self, stored: str) -> bool:
        """Whether a run's hash is this bot's. Some runs have a hash of the bytecode."""
        return stored in (self.fingerprint(), source_hash(self._functions()))

    def _functions(self) -> list[Any]:
        player = self._player.func if isinstance(self._player, partial) else self._player
        player = getattr(player, "__func__", player)
        members = [v for kind in type(player).__mro__ for v in vars(kind).values()]
        return list(filter(inspect.isfunction, [player, *members]))

    def seconds_per_move(self, ruleset: Ruleset) -> float:
        """A bot that looks one turn ahead takes about this long."""
        return ruleset.spec.strategy.seconds_per_move if isinstance(ruleset, PlainRuleset) else 3e-5

    def fresh(self) -> Chooser:
        """A copy of the bot for one game, so that no game learns from another."""
        try:
            player = copy.deepcopy(self._player)
        except Exception as error:
            raise GemsimError(
                f"The bot {self.name!r} cannot be copied, and each game needs a copy of its own "
                f"({type(error).__name__}: {error})."
            ) from error
        return getattr(player, "choose", player)  # type: ignore[no-any-return]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PythonBot):
            return NotImplemented
        mine, theirs = self._player, other._player
        if mine is theirs:
            return True
        if type(mine) is not type(theirs) or inspect.isfunction(mine):
            return False
        try:
            return bool(cloudpickle.dumps(mine) == cloudpickle.dumps(theirs))
        except Exception:
            return False

    def __hash__(self) -> int:
        return hash(self.name)


def is_python_bot(player: object) -> bool:
    """Whether `player` has the shape of a bot."""
    return callable(getattr(player, "choose", player))


def describe_failure(error: BaseException) -> str:
    """What a bot raised, and on which of its lines."""
    outside = (
        f" in {frame.f_code.co_name}, line {line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith("gemsim.")
    )
    where = next(outside, "")
    if isinstance(error, SystemExit):
        return f"called sys.exit(){where}. A bot must return a move."
    return f"raised {type(error).__name__}{where}: {error}"


def _name_of(player: Any) -> Any:
    if isinstance(player, partial) and not hasattr(player, "name"):
        return _name_of(player.func)
    name = getattr(player, "name", None) or getattr(player, "__name__", type(player).__name__)
    return "lambda" if name == "<lambda>" else name


def _check_call(name: str, chooser: Chooser) -> None:
    if inspect.iscoroutinefunction(chooser):
        raise GemsimError(f"The bot {name!r} is an async function. A bot is a plain one.")
    try:
        signature = inspect.signature(chooser)
    except ValueError:  # Some built-in callables do not say.
        return
    try:
        signature.bind(None, None)
    except TypeError:
        raise GemsimError(
            f"The bot {name!r} must take two arguments, (view, rng), not {signature}."
        ) from None
