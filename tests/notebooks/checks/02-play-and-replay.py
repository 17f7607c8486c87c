# %% after biggest-comeback
assert replay.game_id == 219

# %% after comeback-rate
assert 0.17 < comebacks.table.low[0] < comebacks.table.high[0] < 0.25

# %% after review
assert review.mistakes.empty
assert "by luck" in review.finding
