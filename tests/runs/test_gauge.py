"""A study is sized by the length of its bot's games, and not by that of random ones."""

import gemsim
from gemsim.runs.execute import Execution
from gemsim.runs.gauge import gauged
from gemsim.runs.job import Job


class Tightrope(gemsim.Prototype):
    player_counts = 1

    def moves(self, seat):
        return ["step", "slip"]

    def play(self, seat, move):
        self.award(seat, int(move == "step"))
        if move == "slip" or self.scores[seat] == 60:
            self.finish(winners=[])


def test_a_bot_that_survives_longer_costs_as_much_more():
    job = Job.of(Tightrope, bots="greedy")
    longer = gauged(job, Execution.of(1, False)).with_games(5)
    assert job.ruleset.spec.typical_moves < 5
    assert longer.drag == 60 / job.ruleset.spec.typical_moves
    assert longer.seconds_per_game() > 12 * job.seconds_per_game()
