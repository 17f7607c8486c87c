# %% after explorer
row = explorer.table.set_index(["metric", "of"]).loc["points_share", "figurine"]
assert round(row.a, 2) == 0.45
assert 0.31 < row.b < 0.35

# %% after owners
at_zero = study.tables["owners"].query("figurine_points == 0")
assert (at_zero.low > 0).all()

# %% after rescored
changed = study.tables["rescored"].query("figurine_points == 0 and how == 'at all'")
two, four = changed.estimate
assert 0.15 < two < 0.19
assert 0.5 < four < 0.56
entirely = study.tables["rescored"].query("figurine_points == 0 and how == 'entirely'")
assert 0.34 < entirely.estimate.iloc[-1] < 0.4

# %% after ignoring
cost = study.tables["ignoring"].query("players == 2 and figurine_points == 5")
assert round(cost.estimate.item(), 2) == -0.16

# %% after strengths
by_bot = study.tables["strengths"].query("players == 4").set_index("bot")
assert by_bot.high["casual"] < by_bot.low["heuristic"]

# %% after recommendation
assert result.rules == {"figurine_points": 3}
assert "With greedy, the share of points from figurine misses" in result.summary

# %% after side-effects
rows = change.table.set_index(["metric", "of"])
assert rows.verdict["comeback", "gems"] == "differs"
assert rows.estimate["comeback", "gems"] > 0
assert rows.high["win_share", "3"] < 0
assert rows.loc[("tie_rate", "gems"), ["a", "b"]].astype(float).round(2).tolist() == [0.11, 0.14]
