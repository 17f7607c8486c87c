"""Checks of what the notebooks claim, kept out of the reader's way.

`checks/NAME.py` belongs to `notebooks/NAME.ipynb`. The code under a line `# %% after ID` is a test
of its own, which runs in the notebook's kernel after the cell with that id.
"""

import re
from pathlib import Path

import nbformat
import pytest
from nbval.plugin import IPyNbCell

CHECKS = Path(__file__).parent / "checks"
CHECK = re.compile(r"^# %% after (\S+)\n.*?(?=^# %%|\Z)", re.DOTALL | re.MULTILINE)


def checks_of(notebook):
    """Each check's cell id and code. A notebook without a file of checks has none."""
    path = CHECKS / f"{notebook.stem}.py"
    if not path.exists():
        return []
    text = path.read_text(encoding="utf-8")
    checks = []
    for found in CHECK.finditer(text):
        # The padding keeps the file's line numbers in a traceback.
        source = "\n" * text.count("\n", 0, found.start()) + found[0]
        # With a copy of the variables, no later cell can come to depend on a check.
        checks.append((found[1], f"exec(compile({source!r}, {str(path)!r}, 'exec'), {{**vars()}})"))
    return checks


def checks_after(item):
    return [
        IPyNbCell.from_parent(
            item.parent,
            name=f"Check of {cell_id}",
            cell_num=item.cell_num,
            cell=nbformat.v4.new_code_cell(code),
            options=item.options,
        )
        for cell_id, code in checks_of(item.path)
        if cell_id == item.cell.get("id")
    ]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    with_checks = []
    for item in items:
        with_checks.append(item)
        if isinstance(item, IPyNbCell):
            with_checks.extend(checks_after(item))
    for item in with_checks:
        if isinstance(item, IPyNbCell):
            item.add_marker("exhaustive")
    items[:] = with_checks
