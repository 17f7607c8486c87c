"""The public names. One may be added here, and none taken away."""

from importlib import import_module

import pytest

PUBLIC = {
    "gemsim": "BotError Game GemsimError IllegalMoveError Move Prototype Run UnreadableMoveError "
    "View __version__ ablate bots compare diagnose from_dict games kit load load_game measure "
    "minutes new_game playtests plots recommend register report rescore review score_sheet "
    "simulate studies sweep testing tournament tune_bot widgets",
    "gemsim.bots": "Casual Expert Greedy Heuristic Learner Random Search",
    "gemsim.games": "Gems Pavilion Spider",
    "gemsim.kit": "Pile Secret award end_turn finish hide option roll sheet shuffle take",
    "gemsim.plots": "lead_by_round points_by_source score_by_round score_distribution win_share",
    "gemsim.studies": "bot_strength components figurines luck_and_skill seat_advantage "
    "spider_scoring wild_rounds",
    "gemsim.testing": "check_bot check_game",
    "gemsim.widgets": "explore play replay",
}


@pytest.mark.parametrize("name", PUBLIC)
def test_the_public_names_are_these_and_each_is_documented(name):
    module = import_module(name)
    assert sorted(module.__all__) == PUBLIC[name].split()
    assert all(getattr(module, member).__doc__ for member in module.__all__)
