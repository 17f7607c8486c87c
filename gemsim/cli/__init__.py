"""The `gemsim` command."""

import atexit
import gc
import io
import sys
import warnings
from typing import Any

from gemsim.cli.commands import app
from gemsim.cli.wording import in_one_line
from gemsim.errors import GemsimError, RulesError
from gemsim.support.notebook import tell

__all__ = ["app", "main"]

INTERRUPTED = 130
# Between two looks for garbage. Each full look goes through all the libraries.
NEW_OBJECTS = 50_000


def _show_warning(message: Any, *_where: Any, **_more: Any) -> None:
    tell(in_one_line(message))


def main() -> None:
    """Run the command, and report a user's mistake in one line."""
    gc.set_threshold(NEW_OBJECTS)
    atexit.register(gc.freeze)  # Or Python would go through them several times more as it exits.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may have letters that a pipe lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            status = app(prog_name="gemsim", standalone_mode=False)
    except RulesError as error:  # It may quote lines of the designer's code.
        raise SystemExit(f"gemsim: {error}") from None
    except GemsimError as error:
        raise SystemExit(in_one_line(error)) from None
    except Exception as error:
        if type(error).__name__ == "Abort":
            raise SystemExit(INTERRUPTED) from None
        if not hasattr(error, "format_message"):  # Typer does not export its usage errors' base.
            raise
        cause = error.format_message().strip()
        if cause[-1].isalnum():
            cause += "."
        raise SystemExit(in_one_line(f"{cause} See --help.")) from None
    raise SystemExit(status or 0)
