# %% after spreadsheets
assert (folder / "tables" / "findings.csv").exists()

# %% after change
seat, share = change.table.itertuples()
assert [round(x, 2) for x in (seat.a, seat.b, share.a, share.b)] == [0.52, 0.49, 0.45, 0.49]
assert seat.verdict == share.verdict == "differs"
