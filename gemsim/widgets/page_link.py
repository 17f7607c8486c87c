"""A widget's line to its page, over which the page fetches what a thread has changed."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as ui
import traitlets

Task = Callable[[], object]


def _parts(widget: Any) -> Iterator[Any]:
    """A widget and all that it holds, with their layouts and styles."""
    yield widget
    for part in (*getattr(widget, "children", ()), widget.layout, getattr(widget, "style", None)):
        if isinstance(part, ui.DOMWidget):
            yield from _parts(part)
        elif part is not None:
            yield part


class PageLink(anywidget.AnyWidget):  # type: ignore[misc]
    """An unseen part of each panel, which runs the panel's slow work in a thread.

    Some front ends, such as Colab, drop an update that a thread sends. So while the link is `busy`
    the page keeps asking, and what the thread has changed is sent again with each answer. The
    thread may change any widget of the panel, but it must not make one.
    """

    _esm = Path(__file__).with_name("page_link.js").read_text(encoding="utf-8")

    busy = traitlets.Bool().tag(sync=True)
    watchful = traitlets.Bool().tag(sync=True)  # The page then asks now and then, even if idle.

    def __init__(self, panel: Any, lock: threading.RLock) -> None:
        super().__init__(layout=ui.Layout(display="none"))
        self._panel, self._lock = panel, lock
        self._thread: threading.Thread | None = None
        self.when_asked: Callable[[], object] = lambda: None
        self._changes: deque[tuple[Any, str]] = deque()
        self.on_msg(lambda _widget, question, _buffers: self._answer(question))

    def work(self, next_task: Callable[[], Task | None]) -> None:
        """Have the thread do tasks until there is none, unless it is at work already.

        `next_task` is called under the lock, and the task that it returns runs outside it.
        """
        with self._lock:
            if threading.current_thread() is self._thread:
                return
            for part in _parts(self._panel):
                part.observe(self._note)
            if self._thread is None:
                self.busy = True
                self._thread = threading.Thread(target=self._run, args=[next_task], daemon=True)
                self._thread.start()

    def wait(self, timeout: float | None) -> None:
        """Wait until the thread has no task left."""
        if (thread := self._thread) is not None:
            thread.join(timeout)

    def _run(self, next_task: Callable[[], Task | None]) -> None:
        while True:
            with self._lock:
                task = next_task() if self._panel.comm else None
                if task is None:
                    self._thread = None
                    return
            try:
                task()
            except BaseException:
                self._thread = None  # So that later work gets a new one.
                raise

    def _note(self, change: Any) -> None:
        if threading.current_thread() is self._thread and change.name in change.owner.keys:
            self._changes.append((change.owner, change.name))

    def _answer(self, question: object) -> None:
        with self._lock:
            self.when_asked()
            changed = defaultdict(set)
            while self._changes:
                widget, name = self._changes.popleft()
                changed[widget].add(name)
            for widget, names in changed.items():
                widget.send_state(names)
            self.busy = self._thread is not None
        self.send(question)
