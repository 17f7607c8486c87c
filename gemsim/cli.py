"""The `gemsim` command."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import gemsim
from gemsim.errors import GemsimError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def _about() -> None:
    """Simulate tabletop games and measure their balance."""


def _rules(assignments: list[str]) -> dict[str, Any]:
    rules = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not equals:
            raise GemsimError(f"--set takes name=value, such as copies=3, not {assignment!r}.")
        rules[name.strip()] = _value(text.strip())
    return rules


def _value(text: str) -> Any:
    """JSON, or else a bare word, or bare values with commas between."""
    try:
        return json.loads(text.lower() if text.lower() in ("true", "false") else text)
    except ValueError:
        items = text.strip("[]").split(",")
        if len(items) == 1 and not text.startswith("["):
            return text
        return [_value(item.strip(" '")) for item in items]


@app.command()
def simulate(
    game: Annotated[str, typer.Argument(metavar="GAME", help="gems, spider or pavilion.")],
    bots: Annotated[
        str | None, typer.Option(help="One bot for all seats, or one a seat: greedy,random.")
    ] = None,
    games: Annotated[int, typer.Option(help="How many games to play.")] = 10_000,
    players: Annotated[int | None, typer.Option(help="With one bot, the number of seats.")] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same games.")] = 0,
    preset: Annotated[str, typer.Option(help="A named set of options.")] = "default",
    set_: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUE",
            help="Such as copies=3 or wild_order=red,blue. Repeatable.",
        ),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Keep the run in this folder.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a run in --out.")] = False,
    jobs: Annotated[int, typer.Option(help="Workers; -1 is one a core.")] = -1,
    log_moves: Annotated[bool, typer.Option(help="Keep the moves and events tables.")] = True,
) -> None:
    """Play games between bots, log them to Parquet, and print a summary."""
    run = gemsim.simulate(
        game,
        None if bots is None else [name.strip() for name in bots.split(",")],
        games=games,
        players=players,
        seed=seed,
        preset=preset,
        rules=_rules(set_ or []),
        out=out,
        overwrite=overwrite,
        n_jobs=jobs,
        log_moves=log_moves,
        progress=sys.stderr.isatty(),
    )
    print(run)
    print(f"Saved in {out}" if out else "Nothing was kept. Give --out FOLDER to keep the tables.")


def main() -> None:
    """Run the command, and report a user's mistake in one line."""
    try:
        app()
    except GemsimError as error:
        message = str(error).replace("overwrite=True", "--overwrite")
        raise SystemExit(f"gemsim: {message}") from None
