# %% after stars
stars = study.tables["stars"].set_index("star").estimate
assert round(stars["purple"] - stars.drop("centre").mean(), 1) == 0.3

# %% after rounds
rounds = study.tables["rounds"].query("bonuses == 'equal bonuses'").set_index("round")
assert rounds.estimate.round(1).loc[[1, 2]].tolist() == [0.1, -0.1]

# %% after untold
effects = study.tables["untold"].pivot(index="round", columns="bot", values="estimate")
untold = effects[["untold heuristic", "untold expert"]]
assert untold.loc[1].max() < 0
assert set(untold.idxmax()) <= {5, 6}
assert set(effects.idxmin()) == {2}

# %% after belief
assert "It pays to plan for the wild order" in study.findings["belief"]

# %% after colours
colours = study.tables["colours"].set_index(["bonuses", "colour"]).estimate
assert round(colours["present bonuses", "purple"], 1) == 0.1
assert colours["equal bonuses"].abs().max() < 0.01

# %% after centre
assert study.tables["stars"].set_index("star").estimate["centre"] == 0
assert study.tables["centre"].query("playing == 'aiming for it'").low.min() > 0.1
assert "does not pay" in study.findings["centre_pays"]

# %% after explorer
assert explorer.rules["wild_order"][:2] == ["green", "purple"]
