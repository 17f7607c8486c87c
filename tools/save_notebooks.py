"""Run notebooks of the tour and save them with their pictures: `python tools/save_notebooks.py`.

A saved widget would show only an error, so each is left as the still picture that it carries.
"""

import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).parent.parent
WIDGET = "application/vnd.jupyter.widget-view+json"


def is_worth_keeping(output: nbformat.NotebookNode) -> bool:
    """Progress bars and news of compiling are not."""
    if output.output_type == "stream":
        return not output.text.startswith("Compiling")
    is_widget = output.data.pop(WIDGET, None) is not None
    return not is_widget or len(output.data) > 1


def save(path: Path) -> None:
    """Run one notebook, in an empty folder for the files that it writes."""
    notebook = nbformat.read(path, 4)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "data").symlink_to(ROOT / "data")
        (place := Path(folder, "notebooks")).mkdir()
        options = {"store_widget_state": False, "record_timing": False, "timeout": 600}
        NotebookClient(notebook, resources={"metadata": {"path": place}}, **options).execute()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = list(filter(is_worth_keeping, cell.outputs))
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted(ROOT.glob("notebooks/*.ipynb")):
        save(Path(name))
