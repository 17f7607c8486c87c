# %% after diagnosis
fix = diagnosis.fixes.query("check == 'seat'").iloc[0]
assert fix.of == "3"
assert abs(fix.after - 0.25) < abs(fix.before - 0.25)

# %% after bot-shares
assert 0.8 < shares["greedy"] < 0.85

# %% after replayed-game
assert game.scores == run.seats.query("game_id == 17").score.tolist()

# %% after seat-shares
assert seats.table.high.iloc[3] < 0.22
