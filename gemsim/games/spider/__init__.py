"""spider: two-suit Spider solitaire in which only Kings fill gaps."""

from gemsim.engine.spec import Column, GameSpec
from gemsim.games.spider import notation, progress, rules, strategy
from gemsim.games.spider.options import PRESETS, SpiderOptions


def _suits(_options: SpiderOptions) -> tuple[str, ...]:
    return notation.SUITS


SPEC = GameSpec(
    name="spider",
    summary="Spider solitaire with two suits, in which only Kings fill gaps.",
    version=1,
    players=range(1, 2),
    state=rules.State,
    rules=rules.Rules,
    options=SpiderOptions,
    presets=PRESETS,
    pack=rules.pack,
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    hidden=rules.hidden,
    priority=progress.priority,
    strategy=strategy.STRATEGY,
    notation=notation.NOTATION,
    sources=tuple(source.name.lower() for source in rules.Source),
    details=_suits,
    columns=(Column("turned"), Column("runs")),
    components=notation.components,
    typical_moves=80,
)
