"""How the `heuristic` and `search` bots play pavilion."""

from pathlib import Path

from gemsim.engine.strategy import Feature, SearchPlan, Strategy, Style, Tuning
from gemsim.games.pavilion import features
from gemsim.games.pavilion.options import PavilionOptions

# In the order of `prospects.Term`.
FEATURES = (
    Feature("points", "Points from runs, less those lost to the token and to unused tiles.", 1),
    Feature("stars", "Each star's bonus, times the rise in the chance of filling it.", 1.3),
    Feature("numbers", "Each number's bonus, times the rise in the chance of covering it.", 0.56),
    Feature("pillars", "A pillar's reward, times the rise in the chance of surrounding one.", 0.17),
    Feature("statues", "A statue's reward, times the rise in the chance of surrounding one.", 1.1),
    Feature("windows", "A window's reward, times the rise in the chance of surrounding one.", 1.8),
    Feature("runs", "The change in the points that free spaces will usually score later.", 1.4),
    Feature("groundwork", "Tiles that the spaces covered would usually have cost later.", 1.7),
    Feature("kept_tiles", "Tiles kept for the next round that have somewhere to go.", 3.2),
    Feature("spare_tiles", "Drafted tiles that have somewhere to go, but not yet.", 1.7),
    Feature("star_tiles", "What unspent tiles add to the expected bonus of their star.", 0.32),
    Feature("wilds", "Drafted wilds, less those that the planned placements use up.", 3.1),
    Feature("next_wilds", "Unspent tiles of the colour that is wild in the next round.", 0.98),
    Feature("token", "Taking the token, and so starting the next round.", 7.8),
    Feature("follow_up", "What the bot's later takes or its bonus tiles add to its hand.", 0.62),
    Feature("reply", "Minus what the opponents' next takes add to their hands, on average.", 1.6),
    Feature("later_replies", "The same for their takes after those.", 0.58),
)

STYLES = {
    "star_builder": Style("Goes for full stars.", {"stars": 2.5, "star_tiles": 2.5}),
    "architect": Style(
        "Goes for pillars, statues and windows.", {"pillars": 3, "statues": 3, "windows": 3}
    ),
    "wild_hoarder": Style(
        "Drafts wilds, and keeps the colour that is wild next.", {"wilds": 2.5, "next_wilds": 5}
    ),
    "ignores_stars": Style("Puts no value on star bonuses.", {"stars": 0, "star_tiles": 0}),
    "ignores_wilds": Style(
        "Puts no value on drafting wilds or keeping the next round's.",
        {"wilds": 0, "next_wilds": 0},
    ),
    "avoids_token": Style("Takes the token only when it has no other move.", {"token": -100_000}),
}


def weight_set(options: PavilionOptions, _players: int) -> str:
    """Bonus tiles make tiles more plentiful, so each kind of reward has its own weights."""
    return options.surround_reward


STRATEGY = Strategy(
    features=FEATURES,
    measure=features.measure,
    styles=STYLES,
    search=SearchPlan(iterations=32, candidates=4, horizon_rounds=1000),
    weight_set=weight_set,
    tunings={
        "tiles": Tuning(players=2, generations=12, games=400, preset="published"),
        "points": Tuning(players=2, generations=12, games=400),
    },
    weights_file=Path(__file__).with_name("weights.json"),
    seconds_per_move=3e-6,
)
