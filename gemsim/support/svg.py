"""Writing SVG. Looks are attributes and nothing has an id, so pictures can share a page."""

import html
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

Point = tuple[float, float]

FONTS = "'Segoe UI', 'Helvetica Neue', Arial, 'DejaVu Sans', sans-serif"
LIGHT, FAINT, DARK = "#f8f5ec", "#c3ccd4", "#20242b"

REMEMBERED = 4096  # Numbers and attributes as written. One board repeats most of the last one's.

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: object) -> str:
    """`text` with a mark in place of each character that XML cannot hold."""
    return _NOT_XML.sub("\ufffd", str(text))


def escaped(text: object) -> str:
    """`text` as it must be written in HTML or SVG to show as typed."""
    return html.escape(printable(text))


def text_width(text: str, size: float) -> float:
    """About the most room that `text` takes, whichever font the reader has."""
    ems = (
        1.0
        if letter in "MWmw@%" or unicodedata.east_asian_width(letter) in "WF"
        else 0.34
        if letter in " .,:;'!|()/-ijlftrI"
        else 0.7
        if letter.isupper()
        else 0.63
        for letter in text
    )
    return size * sum(ems)


def ring(corners: int, radius: float, start: float = -90, centre: Point = (0, 0)) -> list[Point]:
    """The corners of a regular polygon, clockwise."""
    return [polar(radius, start + 360 * at / corners, centre) for at in range(corners)]


def polar(radius: float, degrees: float, centre: Point = (0, 0)) -> Point:
    """A point by its distance and its angle, clockwise from the right."""
    angle = math.radians(degrees)
    return centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)


@lru_cache(maxsize=REMEMBERED)
def _number(value: float) -> str:
    return f"{round(value, 2):zg}"


@lru_cache(maxsize=REMEMBERED, typed=True)
def _attributes(**values: Any) -> str:
    return "".join(
        f' {name.replace("_", "-")}="{_number(v) if isinstance(v, float) else escaped(v)}"'
        for name, v in values.items()
        if v is not None
    )


class Canvas:
    """Shapes in drawing order. Keyword arguments become attributes, with `-` for `_`."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._origin: Point = (0, 0)
        self._scale = 1.0

    def __str__(self) -> str:
        return "".join(self._parts)

    def absolute(self, x: float, y: float) -> Point:
        """Where a point of the open groups lies on the whole canvas."""
        return self._origin[0] + x * self._scale, self._origin[1] + y * self._scale

    def add(self, tag: str, text: object = "", **look: Any) -> None:
        """Any element."""
        self._parts.append(f"<{tag}{_attributes(**look)}>{escaped(text)}</{tag}>")

    def embed(self, markup: object) -> None:
        """SVG that is already written."""
        self._parts.append(str(markup))

    @contextmanager
    def group(
        self, x: float = 0, y: float = 0, *, scale: float = 1, title: str = "", **look: Any
    ) -> Iterator[None]:
        """Draw with (x, y) as the origin. `title` shows under the pointer."""
        moves = [f"translate({_number(x)} {_number(y)})"] if x or y else []
        if scale != 1:
            moves.append(f"scale({scale:.4g})")
        self._parts.append(f"<g{_attributes(transform=' '.join(moves) or None, **look)}>")
        if title:
            self.add("title", title)
        outer = self._origin, self._scale
        self._origin, self._scale = self.absolute(x, y), self._scale * scale
        yield
        self._origin, self._scale = outer
        self._parts.append("</g>")

    def rect(
        self, x: float, y: float, width: float, height: float, fill: str, rx: float = 0, **look: Any
    ) -> None:
        """A rectangle from its top left corner, with corners rounded by `rx`."""
        self.add("rect", x=x, y=y, width=width, height=height, rx=rx or None, fill=fill, **look)

    def circle(self, x: float, y: float, radius: float, fill: str, **look: Any) -> None:
        """A circle round its centre."""
        self.add("circle", cx=x, cy=y, r=radius, fill=fill, **look)

    def polygon(self, corners: Iterable[Point], fill: str, **look: Any) -> None:
        """A closed shape with straight sides."""
        points = " ".join(f"{_number(x)},{_number(y)}" for x, y in corners)
        self.add("polygon", points=points, fill=fill, stroke_linejoin="round", **look)

    def text(
        self,
        x: float,
        y: float,
        text: object,
        size: float = 13,
        fill: str = LIGHT,
        *,
        anchor: str | None = None,
        bold: bool = False,
        fit: float | None = None,
    ) -> None:
        """One line, centred on the height `y`. To `fit` a width it shrinks, and then is cut."""
        whole = line = str(text)
        if fit is not None and line:
            fit /= 1.1 if bold else 1
            size = max(0.8 * size, min(size, fit / text_width(line, 1)))
            while len(line) > 2 and text_width(line, size) > fit + 0.01:
                line = line[: min(len(line) - 2, int(fit))] + "…"
        look = {"fill": fill, "text_anchor": anchor, "font_weight": "bold" if bold else None}
        look_text = _attributes(x=x, y=y + 0.35 * size, font_size=size, **look)
        element = f"<text{look_text}>{escaped(line)}</text>"
        if line != whole:
            element = f"<g><title>{escaped(whole)}</title>{element}</g>"
        self._parts.append(element)

    def svg(self, width: float, height: float, label: str) -> str:
        """The whole picture. It shrinks to fit a narrow page."""
        look = {
            "xmlns": "http://www.w3.org/2000/svg",
            "viewBox": f"0 0 {_number(width)} {_number(height)}",
            "width": width,
            "height": height,
            "role": "img",
            "aria_label": label,
            "font_family": FONTS,
            "style": "max-width:100%;height:auto",
        }
        return f"<svg{_attributes(**look)}>{self}</svg>"
