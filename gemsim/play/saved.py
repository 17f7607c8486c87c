"""Opening the files that `Game.save` writes."""

from gemsim.core.events import Event
from gemsim.core.spec import GameSpec
from gemsim.core.status import MAX_SCORE
from gemsim.errors import GemsimError
from gemsim.play.game import SAVED_GAME_FORMAT, Game
from gemsim.play.positions import read_position
from gemsim.support.entries import Entry
from gemsim.support.files import PathLike, as_path, check_format, read_json

MOST_START_EVENTS = 1_000
HUMAN = "human"  # A person, among the `seats` that the play widget saves.


def version_note(stored: object, spec: GameSpec) -> str:
    """A sentence for a stored game that no longer plays as it did, if the rules have changed."""
    if spec.has_version(stored):
        return ""
    return (
        f" It was played under version {stored} of the rules, and this is version {spec.version}."
    )


def load_game(path: PathLike) -> Game:
    """Open a game that `Game.save` wrote. Every move is checked against the rules.

    Args:
        path: The JSON file.

    Returns:
        The `Game` as it was saved, with its history.

    Examples:
        >>> import gemsim
        >>> game = gemsim.new_game("gems", seed=1)
        >>> game.play(game.suggest("greedy"))
        >>> game.save("game.json")
        >>> gemsim.load_game("game.json").history == game.history
        True
    """
    file = as_path("path", path)
    content = read_json(file)
    if content.get("gemsim") != "saved game":
        hint = (
            " It is a position: read it with json.load, then from_dict."
            if "to_move" in content
            else ""
        )
        raise GemsimError(f"{file} is not a saved gemsim game.{hint}")
    check_format(str(file), content.get("format"), SAVED_GAME_FORMAT)
    try:
        return _replay(Entry(content, owner="saved game"))
    except GemsimError as error:
        raise GemsimError(f"{file}: {error}") from None


def _replay(saved: Entry) -> Game:
    ruleset, state = read_position(saved["start"].value, 0)
    players = len(ruleset.scores(state))
    pairs = (entry.items(2, 2) for entry in saved["start_points"].items(0, MOST_START_EVENTS))
    events = [
        Event(-1, 0, seat.whole(0, players - 1), "start", None, points.whole(-MAX_SCORE, MAX_SCORE))
        for seat, points in pairs
    ]
    game = Game(ruleset, state, events)
    note = version_note(saved["rules_version"].value, ruleset.spec)
    for number, move in enumerate(saved["moves"].items(0, ruleset.spec.move_limit), 1):
        try:
            game.play(move.value)
        except GemsimError as error:
            raise GemsimError(f"move {number}: {error}{note}") from None
    if game.scores != saved["scores"].value:
        raise GemsimError(
            f"its moves lead to the scores {game.scores}, not {saved['scores'].value}.{note}"
        )
    return game
