"""Editing a rule in a real notebook kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.cells import BARE_PIG, edited

BEGIN = """
import joblib
from distributed import Client
from gemsim.runs import job
from gemsim.runs.run import parts_of

job.MOVES_PER_PART = 500
client = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)


def cautious(view, rng):
    return view.legal_moves()[-1]


def steps():
    "For each backend, the smallest gain in its games."
    found = {}
    for backend in ("sequential", "threading", "loky", "dask"):
        with joblib.parallel_config(backend=backend, n_jobs=2):
            bots, rules = [cautious, "random"], {"target": 50}
            run = gemsim.simulate("own", bots, rules=rules, games=100, progress=False)
        assert len(parts_of(run)) > 1
        found[backend] = int(run.events.points.min())
    return found
"""

PROTOTYPE = """
BONUS = 3


class Own(gemsim.Prototype):
    player_counts = 2
    target = gemsim.kit.option(100)

    def setup(self):
        self.left = 20

    def moves(self, seat):
        return ["hold", "wait"]

    def play(self, seat, move):
        self.award(seat, BONUS)
        self.left -= 1
        self.end_turn()
        if not self.left:
            self.finish()
"""


@pytest.mark.exhaustive
def test_an_edited_cell_plays_its_new_rule_on_every_backend(tmp_path):
    rule = "BONUS = 0\n\n\ndef gain(s):\n    return s.total + BONUS\n\n\ndef legal("
    first = edited(BARE_PIG, "def legal(", rule, "s.to_move, s.total)", "s.to_move, gain(s))")
    edits = [first, first.replace("BONUS = 0", "BONUS = 5"), first.replace("+ BONUS", "* 10")]
    edits += [PROTOTYPE, PROTOTYPE.replace("BONUS = 3", "BONUS = 4")]
    cells = [BEGIN, *(cell for edit in edits for cell in (edit, "steps()")), "client.close()"]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.outputs]
    shown = [
        output.data["text/plain"] for output in outputs if output.output_type == "execute_result"
    ]
    backends = ("sequential", "threading", "loky", "dask")
    assert shown == [repr(dict.fromkeys(backends, least)) for least in (2, 7, 20, 3, 4)]
