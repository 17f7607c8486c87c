"""The features, styles and search of spider's bots."""

from pathlib import Path

from gemsim.engine.strategy import Feature, SearchPlan, Strategy, Style, Tuning
from gemsim.games.spider import features
from gemsim.games.spider.options import SpiderOptions

FEATURES = (
    Feature("points", "Points for turned cards and runs, less what the moves cost.", 1),
    Feature("turned", "Face-down cards turned up, whatever they score.", 150),
    Feature("within_reach", "Columns whose next face-down card lies under few runs.", 10),
    Feature("covered", "Face-down cards, each counted once for every run that lies on it.", -1.5),
    Feature("under_kings", "Face-down cards that lie under a King.", -4),
    Feature("runs", "Runs removed, whatever they score.", 250),
    Feature("long_runs", "The squares of the runs' lengths, which favour one long run.", 12),
    Feature("in_suit", "Cards that lie on the next higher card of their suit.", 75),
    Feature("off_suit", "Cards that lie on the next higher card of another suit.", -35),
    Feature("gaps", "Empty columns that any card may fill.", 30),
    Feature("short_columns", "Columns that few moves would turn into such a gap.", 50),
    Feature("king_gaps", "Empty columns that only a King may fill.", -160),
    Feature("moves", "Moves in the sequence, whatever they cost.", -0.4),
    Feature("gives_up", "Resigning.", -500),
)

STYLES = {
    "digger": Style(
        "Turns up cards at the expense of suits.",
        {"turned": 4, "within_reach": 4, "in_suit": 0.2, "long_runs": 0.2, "off_suit": 0},
    ),
    "suit_builder": Style(
        "Builds runs of one suit, and seldom mixes suits to turn up a card.",
        {"turned": 0.25, "in_suit": 2, "long_runs": 3, "off_suit": 3},
    ),
    "gap_keeper": Style(
        "Empties columns, and is slow to fill them.",
        # A gap for Kings is tuned as a drawback, since nothing else can be laid there.
        {"gaps": 12, "short_columns": 4, "king_gaps": -2},
    ),
}


def weight_set(options: SpiderOptions, _players: int) -> str:
    """What may fill a gap changes the game more than any other option."""
    return options.empty_column


STRATEGY = Strategy(
    features=FEATURES,
    measure=features.measure,
    merit=features.merit,
    outlook=features.outlook,
    styles=STYLES,
    search=SearchPlan(iterations=24, candidates=3, horizon_moves=60, horizon_rounds=1, trust=4),
    weight_set=weight_set,
    tunings={
        "king": Tuning(players=1, generations=24, games=300),
        "any": Tuning(players=1, generations=24, games=200, preset="classic", rules={"suits": 2}),
    },
    weights_file=Path(__file__).with_name("weights.json"),
    seconds_per_move=1e-5,
)
