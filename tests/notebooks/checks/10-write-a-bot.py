# %% after tournament
assert list(result.matrix.index) == ["heuristic", "kind", "pairs", "greedy"]
assert 0.86 < result.matrix.loc["pairs", "greedy"] < 0.93
assert 0.66 < result.matrix.loc["heuristic", "kind"] < 0.74
assert result.matrix.loc["pairs", "heuristic"] < 0.1
