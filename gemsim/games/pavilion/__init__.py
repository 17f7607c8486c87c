"""pavilion: draft tiles and build stars, with a wild colour each round."""

from gemsim.compiled.spec import Column, CompiledSpec
from gemsim.games.pavilion import board, notation, refusals, rules, state
from gemsim.games.pavilion.bot import expert, features
from gemsim.games.pavilion.bot.outlook import outlook
from gemsim.games.pavilion.bot.strategy import STRATEGY
from gemsim.games.pavilion.layout import COLOURS, SPACES, STARS
from gemsim.games.pavilion.options import MAX_PLAYERS, PRESETS, PavilionOptions

NUMBERS = tuple(str(space + 1) for space in range(SPACES))

ASSUMPTIONS = {
    "Pillars, statues and windows pay points, where the box pays tiles.": ("surround_reward",),
    "Drafting and spending wilds, and the turn order, are as in the boxed game.": (),
    "The board, and which of its spaces touch, are as in the boxed game.": (),
    "The score floor, discards and the end bonuses are as in the boxed game.": (
        "score_floor",
        "keep_tiles",
        "discard_penalty",
        "star_bonus",
        "number_bonus",
    ),
}


def _colours(_options: PavilionOptions) -> tuple[str, ...]:
    return COLOURS


def _details(_options: PavilionOptions) -> tuple[str, ...]:
    return (*STARS, *NUMBERS)


SPEC = CompiledSpec(
    name="pavilion",
    summary="Draft tiles and build stars, with a wild colour each round.",
    version=1,
    players=range(2, MAX_PLAYERS + 1),
    state=state.State,
    rules=state.Rules,
    options=PavilionOptions,
    presets=PRESETS,
    pack=state.pack,
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    hidden=rules.hidden,
    follow_up=rules.follow_up,
    measure=features.measure,
    outlook=outlook,
    expert=expert.choose,
    notation=notation.NOTATION,
    why_illegal=refusals.why_illegal,
    sources=tuple(source.name.lower() for source in state.Source),
    details=_details,
    details_of={
        "star_bonus": STARS,
        "number_bonus": NUMBERS,
        **dict.fromkeys(("pillar", "statue", "window"), COLOURS),
    },
    columns=(Column("colour", _colours), Column("tiles"), Column("wilds")),
    components=notation.components,
    board=board.BOARD,
    assumptions=ASSUMPTIONS,
    turn_kind="take",
    typical_moves=150,
    strategy=STRATEGY,
)
