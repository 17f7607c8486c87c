"""How the `heuristic` and `search` bots play pavilion."""

from pathlib import Path

from gemsim.core.strategy import Belief, Feature, Fitted, SearchPlan, Strategy, Style, Tuning
from gemsim.games.pavilion.options import PavilionOptions

# In the order of `terms.Term`.
FEATURES = (
    Feature("points", "Points from runs, less those lost to unused tiles.", 1),
    Feature("stars", "Each star's bonus, times the rise in the chance of filling it.", 1.4),
    Feature("numbers", "Each number's bonus, times the rise in the chance of covering it.", 0.65),
    Feature("pillars", "A pillar's reward, times the rise in the chance of surrounding one.", 0.4),
    Feature("statues", "A statue's reward, times the rise in the chance of surrounding one.", 1.2),
    Feature("windows", "A window's reward, times the rise in the chance of surrounding one.", 2.3),
    Feature("runs", "The change in the points that free spaces will usually score later.", 1.5),
    Feature("groundwork", "Tiles that the spaces covered would usually have cost later.", 0.55),
    Feature("kept_tiles", "Tiles kept for the next round that have somewhere to go.", 2.3),
    Feature("star_tiles", "What unspent tiles add to the expected bonus of their star.", 1),
    Feature("next_wilds", "Unspent tiles of the colour that is wild in the next round.", 0.9),
    Feature("tiles", "Tiles drafted, whatever their use.", 4.4),
    Feature("spare_tiles", "Drafted tiles that have somewhere to go, but not yet.", 1.5),
    Feature("wilds", "Drafted wilds, less those that the planned placements use up.", 2.8),
    Feature("early_tiles", "Spare tiles and wilds, times the part of the draft to come.", 1.1),
    Feature("token", "Taking the token, and so starting the next round.", 9.5),
    Feature("token_penalty", "Minus the points lost with the token.", 1.7),
    Feature("rival_token", "The token, if a take foreseen gets it: minus for an opponent.", 16),
    Feature("follow_up", "What the bot's next take or its bonus tiles add to its hand.", 0.55),
    Feature("reply", "Minus what the opponents' next takes add to their hands, on average.", 1.4),
    Feature("later_replies", "The same for a lone opponent's second take.", 0.8),
)

# In the order of `terms.Held`.
BELIEFS = (
    Belief(
        "wild_shortage", "How much harder a colour is to draft while it is wild.", 0.85, -2, 0.99
    ),
    Belief("centre_worthwhile", "A centre bonus below this is partly forgone.", 40, 1, 1000),
    Belief("centre_appeal", "What is left of the centre's bonus counts so many times.", 1, 0, 100),
    Belief(
        "centre_reach", "The tiles that the centre can expect, for each of a star's.", 0.9, 0.1, 10
    ),
    Belief("star_reach", "The tiles that a star can expect in each round.", 2.7, 0.1, 20),
    Belief("star_last_push", "The tiles that it can expect once more at the end.", 2.5, 0.1, 20),
    Belief("bonus_reach", "The bonus tiles that it can expect in the last round.", 2.1, 0.1, 20),
    Belief("last_star", "In the last round, a star's bonus counts so many times.", 0.8, 0, 10),
    Belief("space_reach", "The odds, for each round to come, that a 1 is covered.", 5.5, 0.1, 100),
    Belief(
        "number_doubt", "How much less likely a distant number bonus is than it looks.", 0.45, 0, 1
    ),
    Belief("bonus_tile", "What a bonus tile is worth, in points.", 2, 0, 100),
    Belief("last_bonus_tile", "What it is worth in the last round.", 1.1, 0, 100),
    Belief("starting", "What starting the next round is worth, in points.", 4.6, -100, 100),
    Belief("room_to_keep", "The part of a spare tile's worth that a plan counts on.", 0.6, 0, 2),
    Belief("extra_tile", "What a spare tile beyond the limit is worth, in points.", 1.6, -100, 100),
    Belief("tile_paid", "The points by which a bonus tile was counted in advance.", 2.5, 0, 100),
    Belief("instinct", "How much a take's features count, beside what comes of it.", 1.2, 0, 100),
    Belief("last_instinct", "How much they count in the last round.", 0.5, 0, 100),
    Belief("placing_instinct", "How much a placement's features count.", 0.1, 0, 100),
    Belief("picking_instinct", "How much a bonus tile's features count.", 1, 0, 100),
    Belief("close_call", "A take further behind the best than this is not tried.", 8, 0, 1000),
)

STYLES = {
    "star_builder": Style("Goes for full stars.", {"stars": 2.5, "star_tiles": 2.5}),
    "architect": Style(
        "Goes for pillars, statues and windows, at the cost of stars.",
        {"pillars": 6, "statues": 4, "windows": 2, "stars": 0.5},
    ),
    "centre_builder": Style(
        "Goes for the centre star, and counts on getting the tiles for it.",
        {},
        {"centre_worthwhile": 1, "centre_appeal": 2.5, "centre_reach": 1.5},
    ),
    "wild_hoarder": Style(
        "Drafts wilds, and keeps the colour that is wild next.", {"wilds": 2.5, "next_wilds": 5}
    ),
    "ignores_stars": Style("Puts no value on star bonuses.", {"stars": 0, "star_tiles": 0}),
    "ignores_wilds": Style(
        "Puts no value on drafting wilds or keeping the next round's.",
        {"wilds": 0, "next_wilds": 0},
    ),
    "ignores_wild_order": Style(
        "Plans its stars as if a colour were no harder to draft while it is wild.",
        {},
        {"wild_shortage": 0},
    ),
    "avoids_token": Style("Takes the token only when it has no other move.", {"token": -10_000}),
}


def weight_set(options: PavilionOptions, _players: int) -> str:
    """Each kind of reward has its own weights, which serve any number of players."""
    return options.surround_reward


STRATEGY = Strategy(
    features=FEATURES,
    beliefs=BELIEFS,
    styles=STYLES,
    ignores_order=True,
    search=SearchPlan(iterations=8, candidates=8, horizon_rounds=1, trust=2, typical_moves=12),
    expert=SearchPlan(
        iterations=4,
        candidates=4,
        typical_moves=2,
        fitted=Fitted(Path(__file__).with_name("expert.json"), weight_set),
    ),
    weight_set=weight_set,
    tunings={
        "tiles": Tuning(players=2, generations=12, games=200, preset="published"),
        "points": Tuning(players=2, generations=12, games=200),
    },
    weights_file=Path(__file__).with_name("weights.json"),
    seconds_per_move=3e-6,
    slip=3,
)
