"""What gemsim leaves in a notebook."""

import nbformat
import pytest
from nbclient import NotebookClient

SLOW_WORK = """
import time
from gemsim.support.notebook import progress_bar

with progress_bar(3, "<b>x</b>", show=True) as bar:
    time.sleep(1.1)
    bar.update(2)
"""


class Watching(NotebookClient):
    def process_message(self, msg, cell, cell_index):
        if msg["msg_type"] == "display_data":
            self.shown = msg["content"]["data"]["text/html"]
        return super().process_message(msg, cell, cell_index)


@pytest.mark.exhaustive
def test_a_progress_bar_shows_and_leaves_nothing_in_the_saved_notebook():
    client = Watching(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SLOW_WORK)]))
    (cell,) = client.execute().cells
    assert client.shown.startswith(
        "<progress value='2' max='3'></progress> &lt;b&gt;x&lt;/b&gt;: 2 of 3"
    )
    assert [output.data for output in cell.outputs] == [{"text/html": ""}]
