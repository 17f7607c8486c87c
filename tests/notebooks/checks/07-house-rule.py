# %% after change
assert "the same 100 deals" in change.summary
rows = change.table.set_index("metric")
assert rows.verdict.tolist() == ["differs", "differs"]
assert rows.loc["margin", ["a", "b"]].astype(float).round().tolist() == [16, 9]
assert rows.a["decided_at"] < 0.5 < rows.b["decided_at"]
