"""gems: draft two-gem cards and line up three equal gems."""

from gemsim.engine.spec import Column, GameSpec
from gemsim.games.gems import notation, rules
from gemsim.games.gems.options import MAX_PLAYERS, GemsOptions
from gemsim.games.gems.strategy import STRATEGY


def _colours(options: GemsOptions) -> tuple[str, ...]:
    return options.colour_names


SPEC = GameSpec(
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
    notation=notation.NOTATION,
    sources=tuple(source.name.lower() for source in rules.Source),
    details=_colours,
    columns=(Column("colour", _colours), Column("cards"), Column("chain")),
    components=notation.components,
    typical_moves=85,
    strategy=STRATEGY,
)
