"""The features, styles and search settings of the bots for gems."""

from collections import Counter
from pathlib import Path

from gemsim.core.strategy import Belief, Feature, Fitted, SearchPlan, Strategy, Style, Tuning
from gemsim.games.gems.options import GemsOptions
from gemsim.games.gems.rules import joker_of

FEATURES = (
    Feature("cards", "Points for the cards of the turn's first match.", 1),
    Feature("chain_cards", "Points for the cards of its further matches.", 0.9),
    Feature("figurines", "Points for the figurines won in the turn.", 1),
    Feature("end_pairs", "Pairs at the row's ends, which one more card would match.", 4),
    Feature("pile_pairs", "End pairs that include the pile, and so would bank less.", 1.2),
    Feature("end_gems", "Unpaired gems at the ends, which one more card would pair.", 1.7),
    Feature("buried_pairs", "Pairs that come to light once an end is matched away.", 2.5),
    Feature("chain_links", "Pairs beside or around the pile, which a new top could match.", 3),
    Feature("primed_chains", "End pairs that hold the top card which a link needs.", 2.2),
    Feature("figurine_pairs", "Unclaimed figurines that end pairs would win.", 1.6),
    Feature("figurine_gems", "Unclaimed figurines in the colours of unpaired end gems.", 0.35),
    Feature("figurine_links", "Unclaimed figurines that links would win.", 0.6),
    Feature("primed_figurines", "Unclaimed figurines that primed chains would win.", 0.7),
    Feature("denial", "How much less the move leaves to each rival in this round.", 1),
)

# In the order of `expert.Held`. Only `expert` reads them.
BELIEFS = (
    Belief("instinct", "How much a move's features count, beside the next turn.", 0.1, 0, 100),
    Belief("choice", "How much is gained by having more cards to choose from.", 0.7, -10, 10),
    Belief("no_choice", "How much better than the average card the last one is.", -0.1, -10, 10),
    Belief("figurine_waits", "How much a figurine that is won later counts.", 0.9, 0, 2),
    Belief("second_turn", "How much the turn after the next counts.", 0.85, 0, 2),
    Belief("rival_plans", "How much a rival's later turns count.", 0.8, 0, 2),
)

FIGURINE_FEATURES = tuple(feature.name for feature in FEATURES if "figurine" in feature.name)
CHAIN_FEATURES = ("chain_cards", "chain_links", "primed_chains")

STYLES = {
    "figurine_hunter": Style(
        "Goes for figurines at the cost of cards.", dict.fromkeys(FIGURINE_FEATURES, 4)
    ),
    "chain_builder": Style(
        "Lays pairs beside the pile and sets off chains.", dict.fromkeys(CHAIN_FEATURES, 3)
    ),
    "blocker": Style("Takes the card that rivals want, even if another suits it.", {"denial": 5}),
    "ignores_figurines": Style(
        "Plays as if figurines were worth nothing to anyone.", dict.fromkeys(FIGURINE_FEATURES, 0)
    ),
}

FEW_COLOURS = 4.5


def colours_in_effect(options: GemsOptions) -> float:
    """How many equally common colours would make equal gems as likely as this deck does."""
    cards, equal = len(options.deck), 0
    for line in zip(*options.deck, strict=True):
        counts = Counter(line)
        jokers = counts[joker_of(options)]
        equal += sum(count**2 for count in counts.values()) + 2 * jokers * (cards - jokers)
    return 2 * cards**2 / equal


def weight_set(options: GemsOptions, players: int) -> str:
    """Few colours, a joker or many players make matches easier, and so change a plan's worth."""
    if colours_in_effect(options) < FEW_COLOURS:
        return "few_colours"
    return "two_players" if players == 2 else "more_players"


STRATEGY = Strategy(
    features=FEATURES,
    beliefs=BELIEFS,
    styles=STYLES,
    ignores_order=True,
    search=SearchPlan(iterations=1200, candidates=4, horizon_rounds=5, trust=15, typical_moves=6),
    expert=SearchPlan(
        iterations=2,
        typical_moves=5,
        fitted=Fitted(Path(__file__).with_name("expert.json"), weight_set),
    ),
    weight_set=weight_set,
    tunings={
        "two_players": Tuning(players=2, generations=18, games=1500),
        "more_players": Tuning(players=4, generations=24, games=1600),
        "few_colours": Tuning(
            players=2, generations=36, games=800, rules={"colours": 3, "copies": 8}
        ),
    },
    weights_file=Path(__file__).with_name("weights.json"),
    seconds_per_move=1e-6,
    slip=1,
)
