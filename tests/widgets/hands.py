"""Using a widget as its page would."""

from datetime import UTC, datetime
from xml.etree import ElementTree

import ipywidgets

import gemsim


def explore(game="gems", **settings):
    """A small explorer that has its first answer."""
    usual = {"games": 200, "bots": "greedy", "n_jobs": 1}
    return gemsim.widgets.explore(game, **usual | settings).wait()


def upload(control, name, content):
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    control.value = (file | {"last_modified": datetime.now(UTC)},)


def targets_in(svg):
    """Each clickable thing, as its move or else None, and its pick."""
    found = (element.attrib for element in ElementTree.fromstring(svg).iter())
    return [
        (a.get("data-move"), a.get("data-pick", ""))
        for a in found
        if {"data-move", "data-pick"} & {*a}
    ]


def targets(widget):
    return targets_in(widget._surface.svg)


def words_on(widget):
    """The lines of text on a widget's board."""
    root = ElementTree.fromstring(widget._surface.svg)
    return [element.text for element in root.iterfind(".//{*}text") if element.text]


def click(widget, *, move=None, pick="", stamp=None):
    surface = widget._surface
    stamp = surface.stamp if stamp is None else stamp
    surface._handle_custom_msg({"move": move, "pick": pick, "stamp": stamp}, [])


def text_of(widget):
    """All the HTML that a widget shows."""
    own = widget.value if isinstance(widget, ipywidgets.HTML) else ""
    return own + "".join(map(text_of, getattr(widget, "children", ())))
