"""Run notebooks of the tour and save them with their pictures: `python tools/save_notebooks.py`.

A saved widget would show only an error, so each is left as the still picture that it carries.
"""

import base64
import re
import sys
import tempfile
from pathlib import Path

import matplotlib as mpl
import nbformat
import typst
from nbclient import NotebookClient

ROOT = Path(__file__).parent.parent
WIDGET = "application/vnd.jupyter.widget-view+json"


def is_worth_keeping(output: nbformat.NotebookNode) -> bool:
    """Progress bars and news of compiling are not."""
    if output.output_type == "stream":
        return not output.text.startswith("Compiling")
    if not any(output.data.values()):
        return False
    is_widget = output.data.pop(WIDGET, None) is not None
    return not is_widget or len(output.data) > 1


def as_png(svg: bytes) -> str:
    """In base 64. Jupyter shows no SVG in a notebook that it has not run itself."""
    page = b"#set page(width: auto, height: auto, margin: 0pt, fill: none)\n"
    page += b'#image(bytes(sys.inputs.svg), format: "svg", width: 570pt)'
    fonts = [str(Path(mpl.get_data_path(), "fonts", "ttf"))]
    png = typst.compile(
        page, format="png", ppi=96, font_paths=fonts, sys_inputs={"svg": svg.decode()}
    )
    return base64.b64encode(png).decode()


def rasterise(data: dict[str, str]) -> None:
    """Put PNG in the place of every SVG of one output."""
    if "image/svg+xml" in data:
        data["image/png"] = as_png(data.pop("image/svg+xml").encode())
    if "text/html" in data:
        data["text/html"] = re.sub(
            r"data:image/svg\+xml;base64,([^']*)",
            lambda found: f"data:image/png;base64,{as_png(base64.b64decode(found[1]))}",
            data["text/html"],
        )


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
            for output in cell.outputs:
                rasterise(output.get("data", {}))
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted(ROOT.glob("notebooks/*.ipynb")):
        save(Path(name))
