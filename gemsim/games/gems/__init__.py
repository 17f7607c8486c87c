"""gems: draft two-gem cards and line up three equal gems."""

from gemsim.compiled.spec import Column, CompiledSpec
from gemsim.games.gems import board, notation, refusals, rules
from gemsim.games.gems.bot import expert, features
from gemsim.games.gems.bot.strategy import STRATEGY
from gemsim.games.gems.options import MAX_PLAYERS, GemsOptions

ASSUMPTIONS = {
    "Two to six play, and a card is never turned round.": (),
    "The standard deck has every ordered pair of six colours twice.": (
        "colours",
        "copies",
        "cards",
    ),
    "The last market holds whatever cards are left, and the game ends once they are laid.": (),
    "A pile's top card can be part of a match, and its base card scores.": (),
    "A match in both lines claims both figurines.": (),
    "A row closes up after a match. Among several matches, the player chooses.": (),
    "A tie is shared.": ("tie_break",),
}


def _colours(options: GemsOptions) -> tuple[str, ...]:
    return options.colour_names


SPEC = CompiledSpec(
    name="gems",
    summary="Draft two-gem cards and line up three equal gems.",
    version=1,
    players=range(2, MAX_PLAYERS + 1),
    state=rules.State,
    rules=rules.Rules,
    options=GemsOptions,
    pack=rules.pack,
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    hidden=rules.hidden,
    follow_up=rules.follow_up,
    measure=features.measure,
    outlook=features.outlook,
    expert=expert.choose,
    notation=notation.NOTATION,
    why_illegal=refusals.why_illegal,
    sources=tuple(source.name.lower() for source in rules.Source if source < rules.Source.CHAIN),
    house_sources={"chain": "chain_points"},
    trophies=("figurine",),
    details=_colours,
    columns=(Column("colour", _colours), Column("cards"), Column("chain")),
    components=notation.components,
    board=board.BOARD,
    assumptions=ASSUMPTIONS,
    turn_kind="take",
    turn_ways=len(rules.Side),
    typical_moves=85,
    strategy=STRATEGY,
)
