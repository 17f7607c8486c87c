"""The features, styles and search of spider's bots."""

from pathlib import Path

from gemsim.core.strategy import Feature, Fitted, SearchPlan, Strategy, Style, Tuning
from gemsim.games.spider.options import SpiderOptions

FEATURES = (
    Feature("points", "Points for turned cards and runs, less what the moves cost.", 1),
    Feature("turned", "Face-down cards turned up, whatever they score.", 600),
    Feature("within_reach", "Columns whose next face-down card lies under few runs.", 12),
    Feature("covered", "Face-down cards, each counted once for every run that lies on it.", -1),
    Feature("under_kings", "Face-down cards that lie under a King.", -4),
    Feature("runs", "Runs removed, whatever they score.", 250),
    Feature("long_runs", "The squares of the runs' lengths, which favour one long run.", 8),
    Feature("in_suit", "Cards that lie on the next higher card of their suit.", 120),
    Feature("off_suit", "Cards that lie on the next higher card of another suit.", -40),
    Feature("gaps", "Empty columns that any card may fill.", 20),
    Feature("short_columns", "Columns that few moves would turn into such a gap.", 10),
    Feature("king_gaps", "Empty columns that only a King may fill.", -200),
    Feature("landings", "Different ranks that could be laid on the ends of the columns.", 12),
    Feature("moves", "Moves in the sequence, whatever they cost.", -0.2),
    Feature("gives_up", "Resigning.", -1000),
)


STYLES = {
    "digger": Style(
        "Goes for face-down cards, and cares little for suits.",
        {"turned": 2, "within_reach": 10, "in_suit": 0.1, "long_runs": 0.1, "off_suit": -1},
    ),
    "suit_builder": Style(
        "Builds runs of one suit, and seldom mixes suits to turn up a card.",
        {"turned": 0.1, "in_suit": 2, "long_runs": 3, "off_suit": 3},
    ),
    "gap_keeper": Style(
        "Empties columns, and is slow to fill them.",
        # A gap for Kings is tuned as a drawback, since nothing else can be laid there.
        {"gaps": 50, "short_columns": 20, "king_gaps": -5},
    ),
}


def weight_set(options: SpiderOptions, _players: int) -> str:
    """What may fill a gap changes the game more than any other option."""
    return options.empty_column


FITTED = Fitted(Path(__file__).with_name("expert.json"), weight_set)

STRATEGY = Strategy(
    features=FEATURES,
    styles=STYLES,
    search=SearchPlan(
        iterations=24,
        candidates=2,
        horizon_moves=100,
        horizon_rounds=1,
        trust=4,
        typical_moves=5,
        fitted=FITTED,
    ),
    expert=SearchPlan(iterations=5, candidates=1, typical_moves=1, fitted=FITTED),
    weight_set=weight_set,
    tunings={
        "king": Tuning(players=1, generations=14, games=200),
        "any": Tuning(players=1, generations=8, games=150, preset="classic", rules={"suits": 1}),
    },
    weights_file=Path(__file__).with_name("weights.json"),
    seconds_per_move=1e-5,
    slip=100,
)
