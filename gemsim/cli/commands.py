"""The commands. Each reads its arguments, calls the library and prints the result."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import gemsim
from gemsim.bots.lineup import default_bot
from gemsim.cli import arguments as given
from gemsim.cli import tour
from gemsim.cli.destinations import Destinations
from gemsim.cli.game_files import game_named
from gemsim.cli.wording import with_flags
from gemsim.core import registry
from gemsim.errors import GemsimError
from gemsim.support.files import as_path
from gemsim.support.text import counted

HAS_PROBLEM = 3  # An exit status. That of a mistake in the command is 1.

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def _about(
    context: typer.Context,
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    """Simulate tabletop games and measure their balance. To begin: gemsim report gems."""
    if version or context.invoked_subcommand is None:
        print(f"gemsim {gemsim.__version__}" if version else context.get_help())
        raise typer.Exit


def _play(play: partial[Any], kind: str, keywords: dict[str, Any], output: given.Output) -> None:
    """Call the library for a run, a sweep or a tournament, then print and report its result."""
    reports, out = Destinations(output.report, kind, output.overwrite_report), output.out
    if kind != "run" and out is not None and out.suffix.lower() in (".html", ".pdf", ".xlsx"):
        raise GemsimError(f"--out is a folder for the games. For a report, give --report {out}.")
    result = play(out=out, overwrite=output.overwrite, resume=output.resume, **keywords)
    print(with_flags(result))
    print(f"Saved in {out}" if out else "No games were kept. Give --out FOLDER to keep them.")
    if reports.files:
        reports.write(gemsim.report(result))


@app.command()
@given.with_groups
def simulate(
    game: given.GameName,
    setup: given.Setup,
    output: given.Output,
    bots: given.Bots = None,
    games: Annotated[int, Option(help="How many games to play.")] = 10_000,
    log_moves: Annotated[bool, Option(help="Keep every move and every change of score.")] = True,
    start: Annotated[
        Path | None, Option(metavar="FILE", help="Play on from a saved game or a position.")
    ] = None,
) -> None:
    """Play games between bots, and say who wins.

    Example: gemsim simulate gems --bots greedy,random --games 100000 --out runs/a
    """
    game = game_named(game)
    play = partial(gemsim.simulate, game, given.names(bots), games=games, log_moves=log_moves)
    _play(play, "run", setup.keywords(game) | {"start": start}, output)


@app.command("report")
@given.with_groups
def write_report(
    subject: Annotated[
        str,
        Argument(metavar="GAME_OR_RUN", help="A game, a prototype's .py file, or a run's folder."),
    ],
    setup: given.Setup,
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="The same as --out.")] = None,
    out: Annotated[
        list[Path] | None,
        Option(
            "--out",
            "-o",
            metavar="FILE",
            help=".html, .pdf, .xlsx, or a folder for CSV. Repeatable. Default: GAME-report.html.",
        ),
    ] = None,
    title: Annotated[str | None, Option(help="A title in place of the usual one.")] = None,
    bots: given.CheckingBots = None,
    limit: given.Limits = None,
    playtests: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Your testers' score sheet or saved games. Repeatable."),
    ] = None,
    games: Annotated[
        int | None, Option(help="How many the main run has, and each check at most.")
    ] = None,
    quick: Annotated[bool, Option("--quick", help="Play fewer games, for a rough answer.")] = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a file that is not an earlier report.")
    ] = False,
) -> None:
    """Write a balance report on a game or a stored run.

    Example: gemsim report gems --set figurine_points=3 -o gems.html -o gems.xlsx
    """
    subject = game_named(subject)
    is_run = subject not in registry.names() and (os.path.exists(subject) or "/" in subject)
    run = gemsim.load(subject) if is_run else None
    game = subject if run is None else run.settings["game"]
    usual = Path(f"{game if run is None else run.path.name}-report.html")
    files = [*filter(None, [file]), *(out or [])] or [usual]
    reports = Destinations(files, "run" if is_run else "game", overwrite, "--overwrite")
    report = gemsim.report(
        subject if run is None else run,
        title=title,
        playtests=playtests or None,
        limits=given.limits(limit) or None,
        bots=given.names(bots),
        games=games,
        quick=quick,
        **setup.keywords(game),
    )
    print(with_flags(report), end="\n\n")
    reports.write(report)


@app.command()
@given.with_groups
def diagnose(
    game: given.GameName,
    setup: given.Setup,
    bots: given.CheckingBots = None,
    limit: given.Limits = None,
    fix: Annotated[bool, Option(help="Look for a fix for each problem.")] = True,
    games: Annotated[
        int | None, Option(help="The most games for one check at one number of players.")
    ] = None,
    quick: Annotated[
        bool, Option("--quick", help="Take less time, and leave more unclear.")
    ] = False,
    strict: Annotated[
        bool, Option("--strict", help=f"Exit with status {HAS_PROBLEM} if there is a problem.")
    ] = False,
) -> None:
    """Say what is wrong with a game, at every player count unless --players is given.

    Example: gemsim diagnose gems --players 4 --limit seat=0.2 --strict
    """
    game = game_named(game)
    asked: dict[str, Any] = {
        "limits": given.limits(limit),
        "fix": fix,
        "bots": given.names(bots),
        "games": games,
    }
    result = gemsim.diagnose(game, quick=quick, **asked | setup.keywords(game))
    print(with_flags(result))
    if strict and (result.table.grade == "problem").any():
        raise typer.Exit(HAS_PROBLEM)


@app.command()
@given.with_groups
def sweep(
    game: given.GameName,
    setup: given.Setup,
    output: given.Output,
    vary: Annotated[
        list[str],
        Option(
            metavar="NAME=VALUES",
            help="Values to try: 0..10, 0..10..2 in steps of two, last,same, or lists as "
            "'red,blue;blue,red'. Repeatable.",
        ),
    ],
    bots: given.Bots = None,
    games: Annotated[int, Option(help="How many games each variant gets.")] = 5_000,
    metrics: Annotated[
        str | None,
        Option(metavar="NAMES", help="Such as win_share,comeback. By default, the usual ones."),
    ] = None,
) -> None:
    """Try several values of an option on the same deals.

    Example: gemsim sweep gems --vary figurine_points=0..10 --report sweep.html
    """
    game = game_named(game)
    values, names, wanted = given.varied(vary), given.names(bots), given.names(metrics)
    play = partial(gemsim.sweep, game, values, bots=names, games=games, metrics=wanted)
    _play(play, "sweep", setup.keywords(game), output)


def _usual_rivals(game: str) -> list[str]:
    spec = registry.spec_of(game)
    if game not in registry.BUILT_IN:
        return ["random", "greedy", default_bot(registry.ruleset_of(game))]
    return ["greedy", "heuristic", *spec.strategy.styles]


@app.command()
@given.with_groups
def tournament(
    game: given.GameName,
    setup: given.Setup,
    output: given.Output,
    bots: Annotated[
        str | None,
        Option(
            metavar="NAMES",
            help="By default greedy, heuristic and the game's styles, or for a prototype random, "
            "greedy and learner.",
        ),
    ] = None,
    games: Annotated[int, Option(help="How many games each match has.")] = 2_000,
) -> None:
    """Play every bot against every other.

    Example: gemsim tournament pavilion --bots random,greedy,heuristic
    """
    game = game_named(game)
    names = given.names(bots) or _usual_rivals(game)
    play = partial(gemsim.tournament, game, names, games=games)
    _play(play, "tournament", setup.keywords(game), output)


@app.command("games")
def list_games(
    game: Annotated[
        str | None, Argument(metavar="[GAME]", help="A name or a .py file. By default, all.")
    ] = None,
) -> None:
    """List the games, with their options and bots."""
    from gemsim.cli.game_list import describe

    names = [game_named(game)] if game else registry.names()
    print("\n\n\n".join(describe(registry.spec_of(name)) for name in names))


@app.command(context_settings={"allow_extra_args": True})
def lab(
    context: typer.Context,
    folder: Annotated[str, Argument(metavar="[FOLDER]", help="Where the tour goes.")] = tour.FOLDER,
    launch: Annotated[bool, Option("--open/--no-open", help="Whether to start JupyterLab.")] = True,
) -> None:
    """Copy the notebooks and example data, and open JupyterLab.

    A file that is already there is never replaced. Arguments after -- go to JupyterLab:
    gemsim lab -- --no-browser
    """
    arguments = context.args
    if folder.startswith("-"):  # It came after --, so no folder was named.
        folder, arguments = tour.FOLDER, [folder, *arguments]
    place = as_path("The folder", folder)
    copied, edited = tour.copy_tour(place)
    print(f"Copied {counted(len(copied), 'file')} to {place}", flush=True)
    for file in edited:
        print(f"Kept your {file.relative_to(place)}", flush=True)
    if launch:
        raise typer.Exit(tour.open_lab(place, arguments))
