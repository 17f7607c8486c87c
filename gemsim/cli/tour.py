"""The notebooks and example data that come with gemsim, and JupyterLab to open them in."""

import importlib.util
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from gemsim.errors import GemsimError
from gemsim.support.files import reporting, write_file

FOLDER = "gemsim-lab"
FIRST = "notebooks/01-quick-start.ipynb"


def _examples() -> Path:
    """A wheel has them inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    return package / "examples" if (package / "examples").is_dir() else package.parent


def copy_tour(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy the files that `folder` lacks. Returns those, and the ones that it has otherwise."""
    source, copied, edited = _examples(), [], []
    files = [*source.glob("notebooks/*.ipynb"), *filter(Path.is_file, source.glob("data/**/*"))]
    for file in sorted(file for file in files if file.suffix != ".pyc"):
        target = folder / file.relative_to(source)
        with reporting(f"copy the tour to {folder}"):
            if not target.exists() and not target.is_symlink():
                write_file(target, file.read_bytes())
                copied.append(target)
            elif not target.is_file() or target.read_bytes() != file.read_bytes():
                edited.append(target)
    return copied, edited


def open_lab(folder: Path, arguments: Sequence[str]) -> int:
    """Run JupyterLab in `folder` until it is shut down, and return its exit status."""
    if importlib.util.find_spec("jupyterlab") is None:
        raise GemsimError(
            "JupyterLab is not installed. It is gemsim's extra 'lab': pip install jupyterlab"
        )
    first = f"--LabApp.default_url=/lab/tree/{FIRST}"
    lab = subprocess.Popen([sys.executable, "-m", "jupyterlab", first, *arguments], cwd=folder)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The terminal sends it to JupyterLab too.
    signal.signal(signal.SIGTERM, lambda *_: lab.terminate())
    return lab.wait()
