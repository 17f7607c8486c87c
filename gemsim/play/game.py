"""One game, played move by move."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gemsim.core.chance import Purpose, derive_one
from gemsim.core.events import Event
from gemsim.core.moves import Move
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike, ruleset_of
from gemsim.core.ruleset import Ruleset, State
from gemsim.errors import GemsimError
from gemsim.play.base import BasePosition, Step, find_move, headline, state_in
from gemsim.play.pictures import is_picture, picture
from gemsim.play.positions import read_position, write_position
from gemsim.play.view import BotLike, View
from gemsim.support.checks import MAX_SEED, flag, whole
from gemsim.support.files import (
    FileKind,
    PathLike,
    as_path,
    check_replaceable,
    is_gemsims,
    write_file,
    write_json,
)
from gemsim.version import __version__

if TYPE_CHECKING:
    from gemsim.analysis.ranking import Ranking

SAVED_GAME_FORMAT = 1

_SAVED_GAME = FileKind("a saved game", lambda file: is_gemsims(file, "saved game"))
_BOARD = FileKind("a board that gemsim drew", is_picture)


class Game(BasePosition):
    """A game with its history. `new_game`, `from_dict`, `load_game` and `Run.replay` make one.

    In a notebook it shows as its board, and `print` gives the position in words.

    Examples:
        >>> import gemsim
        >>> game = gemsim.new_game("gems", seed=1)
        >>> while not game.is_over:
        ...     game.play(game.suggest("greedy"))
        >>> game.outcome, game.scores
        ('finished', [19, 12])
    """

    __slots__ = ("_start_events", "_steps")

    def __init__(self, ruleset: Ruleset, state: State, events: Iterable[Event] = ()) -> None:
        self._ruleset = ruleset
        self._state = state
        self._moves = None
        self._start_events = list(events)
        self._steps: list[Step] = []

    def play(self, move: Move | str) -> None:
        """Make a move. An illegal one raises an error and changes nothing.

        Args:
            move: One of `legal_moves()`, or its text.

        Examples:
            >>> import gemsim
            >>> game = gemsim.new_game("gems", seed=1)
            >>> game.play(game.legal_moves()[0])
            >>> game.history
            [<Move take green/blue left>]
        """
        legal = find_move(self, move)
        state, events = self._ruleset.step(self._state, legal)
        self._steps.append(Step(self._state, legal, events))
        self._state, self._moves = state, None

    def undo(self) -> Move:
        """Take back the last move, and return it. Playing it again brings the same luck."""
        if not self._steps:
            raise GemsimError("There is no move to undo.")
        self._state, move, _ = self._steps.pop()
        self._moves = None
        return move

    @property
    def history(self) -> list[Move]:
        """The moves made since the game was dealt or loaded from a position."""
        return [step.move for step in self._steps]

    @property
    def events(self) -> list[Event]:
        """Every change of score in that time, with the columns of a run's `events` table."""
        return [*self._start_events, *(event for step in self._steps for event in step.events)]

    def view(self, *, seed: int = 0) -> View:
        """The position as the player to move may know it.

        Args:
            seed: Decides the guess at hidden cards that the view's `after` makes.

        Returns:
            A `View`, which is what a bot is given.

        Examples:
            >>> import gemsim
            >>> game = gemsim.new_game("gems", seed=1)
            >>> game.view().market
            ['green/blue', 'yellow/purple']
        """
        seat = self.to_move or 0
        stream = derive_one(whole("seed", seed, 0, MAX_SEED), Purpose.BOT)
        state = self._ruleset.with_luck(self._ruleset.hide(self._state, seat), stream)
        return View(self._ruleset, state, seat)

    def suggest(self, bot: BotLike = "heuristic", *, seed: int = 0) -> Move:
        """Ask a bot for its move here, without playing it.

        Args:
            bot: A bot's name, one of `gemsim.bots`, or a bot of your own.
            seed: Decides the bot's luck, such as how it breaks a tie.

        Returns:
            The `Move` that the bot would choose.

        Examples:
            >>> import gemsim
            >>> game = gemsim.new_game("gems", seed=1)
            >>> game.suggest("greedy")
            <Move take yellow/purple right>
        """
        from gemsim.bots.lineup import suggest

        return suggest(self, bot, seed)

    def rank_moves(
        self,
        *,
        games: int | None = None,
        bot: BotLike | None = None,
        seed: int = 0,
        metric: str | None = None,
        n_jobs: int | None = -1,
        progress: bool = True,
    ) -> "Ranking":
        """Find each legal move's win chance, from what the mover can see.

        Args:
            games: How often the game is played out after each move. By default 500, or as few as
                100 where that would take much more than a second.
            bot: Who plays on, in every seat. By default, the game's usual bot.
            seed: The same settings and seed always give the same result.
            metric: `"win_share"` or `"score"`. By default it is the score only in a solitaire
                that is seldom won from here, or always.
            n_jobs: How many cores to use, where -1 means all. It does not change the result.
            progress: Whether to show a progress bar.

        Returns:
            A `Ranking`, whose `table` has the best move first.

        Examples:
            >>> import gemsim
            >>> ranking = gemsim.new_game("gems", seed=1).rank_moves(progress=False)
            >>> list(ranking.table)
            ['move', 'estimate', 'low', 'high', 'loss', 'verdict']
        """
        from gemsim.analysis.ranking import rank_moves

        return rank_moves(self, games, bot, seed, metric, n_jobs, progress)

    def copy(self) -> "Game":
        """An independent game with the same history and the same luck to come."""
        twin = Game(self._ruleset, self._state, self._start_events)
        twin._steps = list(self._steps)
        return twin

    __copy__ = copy

    def to_dict(self) -> dict[str, Any]:
        """The position, hidden cards included, as `from_dict` reads it."""
        return write_position(self._ruleset, self._state)

    def to_svg(self, *, reveal: bool = False) -> str:
        """Draw the board, with the last move marked.

        Args:
            reveal: Show the hidden cards too.

        Returns:
            The picture, as SVG text.

        Examples:
            >>> import gemsim
            >>> gemsim.new_game("gems").to_svg(reveal=True)
            '<svg ...</svg>'
        """
        return picture(self, reveal=flag("reveal", reveal))

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the game to a JSON file for `load_game`, or its board to a picture.

        Args:
            path: The file. A name that ends in `.svg` gets the board.
            overwrite: Replace a file at `path` even if it is not an earlier saved game or board.

        Examples:
            >>> import gemsim
            >>> game = gemsim.new_game("gems", seed=1)
            >>> game.save("opening.json")
            >>> game.save("opening.svg")
        """
        save_game(self, path, overwrite, {})

    def __str__(self) -> str:
        """The position in words. Columns, factories and players are numbered from 1."""
        view = self.view()
        return "\n".join([headline(self), *self._ruleset.in_words(state_in(view), view.seat)])

    def __repr__(self) -> str:
        return f"<Game of {headline(self)}>"


def save_game(game: Game, path: PathLike, overwrite: bool, notes: Mapping[str, Any]) -> None:
    """`Game.save`, with further keys for the JSON file."""
    file = checked_file(path, overwrite=overwrite)
    if file.suffix.lower() == ".svg":
        write_file(file, game.to_svg().encode())
        return
    first = game._steps[0].before if game._steps else game._state
    content = {
        "gemsim": "saved game",
        "format": SAVED_GAME_FORMAT,
        "gemsim_version": __version__,
        "rules_version": game._ruleset.spec.version,
        "start": write_position(game._ruleset, first),
        "start_points": [[event.seat, event.points] for event in game._start_events],
        "moves": [str(move) for move in game.history],
        "scores": game.scores,
        **notes,
    }
    write_json(file, content)


def checked_file(path: object, *, overwrite: bool = False) -> Path:
    """Where a game or its board can be saved."""
    file = as_path("path", path)
    suffix = file.suffix.lower()
    if suffix in (".png", ".jpg", ".jpeg", ".pdf"):
        raise GemsimError(f"A board is saved as SVG. Name it {file.with_suffix('.svg').name}.")
    kind = _BOARD if suffix == ".svg" else _SAVED_GAME
    check_replaceable(file, kind, overwrite=flag("overwrite", overwrite))
    return file


def new_game(
    game: GameLike,
    *,
    players: int | None = None,
    seed: int = 0,
    preset: str = "default",
    rules: RulesLike = None,
) -> Game:
    """Deal a game, to play move by move.

    Args:
        game: A `Prototype` class, or a game's name, such as `"gems"`.
        players: The number of seats. By default, the fewest that the game allows.
        seed: Decides the shuffles. A run's `deal_seed` sets up that deal, unless it has been
            through Excel, which rounds it.
        preset: A named set of the game's options.
        rules: Options that override the preset, as a mapping or a TOML or JSON file.

    Returns:
        The `Game`, before its first move.

    Examples:
        >>> import gemsim
        >>> gemsim.new_game("gems", players=3, rules={"figurine_points": 3})
        <Game of gems, round 1, Player 1 to move, scores 1, 1, 1>
    """
    ruleset = ruleset_of(game, preset, rules)
    return deal(ruleset, ruleset.check_players(players), whole("seed", seed, 0, MAX_SEED))


def deal(ruleset: Ruleset, players: int, seed: int) -> Game:
    """`new_game`, for settings that are already checked."""
    return Game(ruleset, *ruleset.start(players, seed))


def from_dict(position: Mapping[str, Any], *, seed: int = 0) -> Game:
    """Set up a game at a position, such as one that you have edited.

    Args:
        position: A position as `Game.to_dict` gives it.
        seed: Decides later shuffles, if the position has no `chance` of its own.

    Returns:
        A `Game` that starts there, with no history.

    Examples:
        >>> import gemsim
        >>> position = gemsim.new_game("gems").to_dict()
        >>> position["scores"] = [10, 0]
        >>> gemsim.from_dict(position)
        <Game of gems, round 1, Player 1 to move, scores 10, 0>
    """
    return Game(*read_position(position, whole("seed", seed, 0, MAX_SEED)))


def score_track(game: Game) -> list[list[int]]:
    """The scores before each move, and last those now."""
    return [*(game._ruleset.scores(step.before) for step in game._steps), game.scores]


def rewound(game: Game, moves: int) -> Game:
    """A copy that stands after the first `moves` of the history."""
    twin = game.copy()
    while len(twin._steps) > moves:
        twin.undo()
    return twin
