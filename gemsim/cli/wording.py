"""The library's messages for someone at a command line, who has flags and no Python."""

import re

_LONGER = "raise the environment variable GEMSIM_TRAINING_SECONDS"
# A space stands for any white space, since a result has been wrapped into lines.
_IN_PLACE_OF = {
    r"\b(overwrite|resume)=True": r"--\1",
    r"\blog_moves=False": "--no-log-moves",
    r"\bn_jobs=(\d+)": r"--jobs \1",
    r"\bn_jobs must": "--jobs must",
    r"(use) games=(\d+)": r"\1 --games \2",
    r"(sweep with) players=(\d+)": r"\1 --players \2",
    r"^players=(\d+)": r"--players \1",
    r"Repeat the call": "Repeat the command",
    r"Open it with gemsim\.load": "Read it with gemsim report",
    r", as in gemsim\.bots\.Learner\(games=[\d_]+\)": f":\n{_LONGER}",
    r"gemsim\.bots\.Learner\(games=\.\.\.\)": _LONGER,
    r"If it is your own, import or define it first\.": "If it is your own, give its .py file.",
}


def with_flags(message: object) -> str:
    """A message or a result, with each piece of Python that it advises as the command has it."""
    text = str(message)
    for python, words in _IN_PLACE_OF.items():
        text = re.sub(python.replace(" ", r"\s+"), words, text)
    return text


def in_one_line(message: object) -> str:
    """An error or a warning."""
    return f"gemsim: {' '.join(with_flags(message).split())}"
