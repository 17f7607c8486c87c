"""Charts as images, for notebooks, widgets and reports."""

import base64
import io
import re
import threading
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG

from gemsim.plots import style
from gemsim.support.svg import FONTS, escaped

POINTS_PER_INCH = 72
_THEME = {
    style.INK: "--jp-ui-font-color1",
    style.MUTED: "--jp-ui-font-color2",
    style.GRID: "--jp-border-color2",
    style.BLUE: "--jp-brand-color1",
    "#000000": "--jp-ui-font-color0",
    "#ffffff": "--jp-layout-color0",
}
_rc_lock = threading.Lock()


def drawn(plot: Callable[[], Axes]) -> Axes:
    """A chart that pyplot does not know of."""
    with style.off_screen():
        return plot()


def as_html(plot: Callable[[], Axes], description: str) -> str:
    """A chart as a self-contained image."""
    figure: Any = drawn(plot).figure
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=150)
    return (
        f"<img alt='{escaped(description)}' style='width:{style.WIDTH * 90:.0f}px;max-width:100%' "
        f"src='data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}'>"
    )


def as_svg(ax: Axes) -> str:
    """A chart as SVG in which text stays text. Its unit is the point."""
    figure: Any = ax.figure
    file = io.StringIO()
    with _rc_lock:  # Not `rc_context`, which would undo what another thread sets meanwhile.
        before, mpl.rcParams["svg.fonttype"] = mpl.rcParams["svg.fonttype"], "none"
        try:
            blank = dict.fromkeys(["Date", "Creator", "Format", "Type"])
            _lay_out(figure)
            figure.savefig(file, format="svg", metadata=blank, bbox_inches=figure.bbox_inches)
        finally:
            mpl.rcParams["svg.fonttype"] = before
    svg = file.getvalue()
    svg = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])  # They repeat in every chart.
    return _in_tags(svg, r"font-family: [^;\"]*", f"font-family: {FONTS}")


def _lay_out(figure: Any) -> None:
    """Left to `savefig`, this would cost a whole drawing more."""
    FigureCanvasSVG(figure)
    figure.set_dpi(POINTS_PER_INCH)
    figure.get_layout_engine().execute(figure)
    figure.set_layout_engine(None)


def as_image(svg: str) -> str:
    """A chart as HTML that Jupyter shows even in a notebook that it does not trust."""
    return f"<img src='data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}'>"


def themed(svg: str) -> str:
    """A chart whose ink and paper follow JupyterLab's theme."""
    return _in_tags(svg, "|".join(_THEME), lambda found: f"var({_THEME[found[0]]}, {found[0]})")


def _in_tags(svg: str, pattern: str, new: Any) -> str:
    return re.sub("<[^>]*>", lambda tag: re.sub(pattern, new, tag[0]), svg)
