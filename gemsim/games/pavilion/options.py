"""The options of pavilion."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from gemsim.core.labels import Label, labelled
from gemsim.core.options import Options, Whole, checked_points, option, plain, points
from gemsim.core.seat_rules import HEAD_START, TIE_BREAK, HeadStart, TieBreak
from gemsim.errors import GemsimError
from gemsim.games.pavilion.layout import COLOURS, SPACES, STARS
from gemsim.support.checks import one_of

MAX_PLAYERS = 4
MAX_ROUNDS = 12
MAX_TILES_PER_COLOUR = 60
MAX_TILES = MAX_TILES_PER_COLOUR * len(COLOURS)

STAR_BONUS = dict(zip(STARS, (17, 14, 15, 16, 18, 20, 12), strict=True))

LABELS: dict[str, dict[str, str | Label]] = {
    "Rounds": {"wild_order": Label("Wild colour", "round {}")},
    "Bonuses": {
        "star_bonus": "Star bonus",
        "number_bonus": Label("Number bonus", "all {}s"),
        "surround_reward": "Surrounding pays",
        "pillar": "Pillar reward",
        "statue": "Statue reward",
        "window": "Window reward",
    },
    "Losses": {
        "first_player_penalty": "First-player penalty",
        "discard_penalty": "Discard penalty",
        "keep_tiles": "Tiles kept on passing",
        "start_score": "Starting score",
        "score_floor": "Lowest score",
    },
    "Tiles": {
        "tiles_per_colour": "Tiles of a colour",
        "tiles_per_factory": "Tiles in a factory",
        "supply_size": "Tiles in the supply",
    },
}


class PavilionOptions(Options):
    """What a designer can change in pavilion."""

    model_config = labelled(LABELS)

    wild_order: tuple[str | None, ...] = option(
        ("purple", "green", "orange", "yellow", "blue", "red"),
        "The wild colour of each round, which also sets the number of rounds.",
        allowed=f"a list of 1 to {MAX_ROUNDS} colours, with None or 'none' for no wild",
        items=(*COLOURS, None),
    )
    surround_reward: Literal["points", "tiles"] = option(
        "points", "What a surrounded pillar, statue or window pays in."
    )
    pillar: Whole = points(1, "The reward for surrounding a pillar.", low=0)
    statue: Whole = points(2, "The reward for surrounding a statue.", low=0)
    window: Whole = points(3, "The reward for surrounding a window.", low=0)
    star_bonus: dict[str, int] = points(
        STAR_BONUS,
        "Points for each full star at the end.",
        allowed="a whole number within ±10,000, or a mapping from star to such a number",
    )
    number_bonus: tuple[int, ...] = points(
        (4, 8, 12, 16, 0, 0),
        "Points for covering all seven 1s, 2s, and so on up to 6s.",
        allowed="a list of six whole numbers within ±10,000",
    )
    start_score: Whole = points(5, "Each player's first score. It is at least the floor.")
    score_floor: Whole = points(1, "No loss takes a score below this.")
    first_player_penalty: Whole = points(1, "Points lost for each tile taken with the token.")
    keep_tiles: Whole = option(4, "Tiles that a player may keep on passing.", low=0, high=10_000)
    discard_penalty: Whole = points(
        1, "Points lost for each tile discarded, or still held at the end.", low=0
    )
    tiles_per_colour: Whole = option(
        22, "Tiles of each colour in the bag.", low=1, high=MAX_TILES_PER_COLOUR
    )
    tiles_per_factory: Whole = option(4, "Tiles drawn for each factory.", low=1, high=8)
    supply_size: Whole = option(10, "Tiles in the supply, with tile rewards.", low=0, high=20)
    head_start: HeadStart = HEAD_START
    tie_break: TieBreak = TIE_BREAK

    @field_validator("wild_order", mode="before")
    @classmethod
    def _read_wild_order(cls, value: Any) -> Any:
        value = plain(value)
        if not isinstance(value, list | tuple) or not 1 <= len(value) <= MAX_ROUNDS:
            raise ValueError  # Reported with what the option allows.
        names = [
            _name("wild colour", "none" if w is None else w, (*COLOURS, "none")) for w in value
        ]
        return tuple(None if name == "none" else name for name in names)

    @field_validator("star_bonus", mode="before")
    @classmethod
    def _read_star_bonus(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return dict.fromkeys(STARS, checked_points("star_bonus", value))
        return STAR_BONUS | {
            _name("star", star, STARS): checked_points(f"star_bonus.{star}", amount)
            for star, amount in value.items()
        }

    @field_validator("number_bonus", mode="before")
    @classmethod
    def _read_number_bonus(cls, value: Any) -> Any:
        value = plain(value)
        if not isinstance(value, list | tuple) or len(value) != SPACES:
            raise ValueError  # Reported with what the option allows.
        return tuple(checked_points(f"number_bonus.{n}", v) for n, v in enumerate(value, 1))

    @model_validator(mode="after")
    def _check_start(self) -> Self:
        if self.start_score < self.score_floor:
            raise GemsimError(
                f"start_score must be at least score_floor, which is {self.score_floor}, "
                f"not {self.start_score}."
            )
        return self

    def scoring(self) -> list[str]:
        """Rewards that are paid in tiles change the play."""
        in_tiles = ("pillar", "statue", "window") if self.surround_reward == "tiles" else ()
        return [name for name in super().scoring() if name not in in_tiles]


def _name(what: str, text: object, known: tuple[str, ...]) -> str:
    return one_of(what, text.strip().lower() if isinstance(text, str) else text, known)


PRESETS: dict[str, dict[str, Any]] = {"default": {}, "published": {"surround_reward": "tiles"}}
