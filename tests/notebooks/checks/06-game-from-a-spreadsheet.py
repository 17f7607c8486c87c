# %% after cards
assert pd.read_csv(CARDS).set_index("name").points["Truffle"] == 7

# %% after measures
assert 0.5 < measures.table.set_index("metric").estimate["decided_at"] < 0.6

# %% after truffle
rows = sweep.table.set_index("cards.Truffle.points")
assert rows.estimate.round(2).loc[[3, 7]].tolist() == [0.86, 0.56]
assert rows.verdict.loc[[3, 7]].tolist() == ["differs", "baseline"]

# %% after learnt
rows = learnt.table.set_index("cards.Truffle.points")
assert rows.verdict[3] == "differs"
assert rows.estimate[3] > rows.estimate[7]
