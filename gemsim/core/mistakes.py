"""Showing a designer the line of their game on which something went wrong."""

import linecache
import re
import traceback
from pathlib import Path
from typing import Any

from gemsim.errors import RulesError


def error_in_words(error: BaseException) -> str:
    """An exception as a clause."""
    if isinstance(error, IndexError) and re.search("out of (bounds|range)", str(error)):
        return "an index is out of range (IndexError). A list of n items has the places 0 to n - 1"
    return f"{error} ({type(error).__name__})".strip()


def located(subject: str, code: Any, line: int, text: str, cause: str) -> str:
    """The message for one line of some code."""
    is_cell = re.search(r"ipykernel_\d+|^<", code.co_filename)
    place = "its cell" if is_cell else Path(code.co_filename).name
    stop = "" if cause.endswith("?") else "."
    message = f"In {subject}, function {code.co_name}, line {line} of {place}: {cause}{stop}"
    return f"{message}\n    {text}" if text else message


def mistake(game: str, code: Any, line: int, text: str, cause: str) -> RulesError:
    """The error for one line of a game."""
    return RulesError(located(f"the game {game}", code, line, text, cause))


def python_mistake(game: str, function: Any, error: BaseException) -> RulesError:
    """The error for what a designer's plain Python function raised."""
    code, line = function.__code__, function.__code__.co_firstlineno
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == function.__code__.co_filename:
            code, line = frame.f_code, number
    return mistake(
        game, code, line, linecache.getline(code.co_filename, line).strip(), error_in_words(error)
    )
