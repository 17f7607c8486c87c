"""What differs when gemsim runs in a notebook."""

import sys
from typing import Any


def in_notebook() -> bool:
    """Whether this process is a Jupyter kernel."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def tell(message: str) -> None:
    """Say what is going on, outside a script's own output. A notebook would paint stderr red."""
    print(message, file=sys.stdout if in_notebook() else sys.stderr, flush=True)


def progress_bar(total: int, label: str, *, show: bool, unit: str = " games") -> Any:
    """A bar that vanishes when done. In a notebook, quick work shows none."""
    from tqdm.auto import tqdm

    delay = 1 if in_notebook() else 0
    return tqdm(
        total=total,
        desc=label,
        unit=unit,
        unit_scale=total >= 10_000,
        leave=False,
        delay=delay,
        disable=not show,
    )
