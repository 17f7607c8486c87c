# %% after tests
assert "Simulated sheet" in tests.summary
apart = tests.table.query("verdict == 'differs'")
assert {"score", "margin"} <= set(apart.metric)
assert set(apart.bot) == {"heuristic"}

# %% after skills
skills = tests.skills.set_index("group")
assert skills.low["child"] <= 0.3 <= skills.high["child"]
assert skills.low["parent"] <= 0.45 <= skills.high["parent"]
assert round(tests.bot.skill, 1) == 0.4

# %% after family
low, middle, high = wins.values()
assert 0.03 < low < 0.07 < 0.1 < middle < 0.15 < 0.18 < high < 0.24

# %% after flaw
assert diagnosis.table.query("check == 'seat' and of == '3'").estimate.item() > 0.225

# %% after minutes
assert choice.rules == {"colours": 5}
assert round(choice.table.estimate.item()) == 14
