"""The options of spider."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from gemsim.core.labels import Label, labelled
from gemsim.core.options import Flag, Options, Whole, number_among, option, points

LABELS: dict[str, dict[str, str | Label]] = {
    "Cards": {"suits": "Suits", "dealt": "Cards laid out"},
    "Moves": {
        "empty_column": Label("Empty column takes", values={"king": "a king", "any": "any card"}),
        "deal_onto_empty": "Deal onto an empty column",
        "max_moves": "Move limit",
    },
    "Points": {
        "start_points": "Starting score",
        "reveal_points": "Points for turning up",
        "run_points": "Points for a run",
        "move_points": "Points for a move",
    },
}


class SpiderOptions(Options):
    """What a designer can change in spider."""

    model_config = labelled(LABELS)

    suits: Annotated[Literal[1, 2, 4], BeforeValidator(number_among)] = option(
        2, "Suits among the 104 cards."
    )
    dealt: Annotated[Literal[14, 24, 34, 44, 54, 64, 74, 84, 94], BeforeValidator(number_among)] = (
        option(44, "Cards in the opening layout. The rest form the stock.")
    )
    empty_column: Literal["king", "any"] = option("king", "What may fill an empty column.")
    deal_onto_empty: Flag = option(
        True, "Whether a deal is allowed while a column is empty. False can lock the stock."
    )
    start_points: Whole = points(0, "The score before the first move.")
    reveal_points: Whole = points(20, "Points for turning up a face-down column card.")
    run_points: Whole = points(50, "Points for removing a run from King to Ace.")
    move_points: Whole = points(0, "Points for each move or deal. Resigning is free.")
    max_moves: Whole = option(2000, "The game ends after this many moves.", low=1, high=100_000)


PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "classic": {
        "suits": 4,
        "dealt": 54,
        "empty_column": "any",
        "deal_onto_empty": False,
        "start_points": 500,
        "reveal_points": 0,
        "run_points": 100,
        "move_points": -1,
    },
}
