"""The seconds from moving an explorer's control to its first answer, with a warm cache."""

import statistics
import tempfile
import threading
import time
from pathlib import Path

from playwright.sync_api import expect

import gemsim
from tests.benchmarks.report import Report
from tests.widgets.jupyter import BROWSER, jupyter_lab

SLIDERS = {"gems": "figurine_points", "pavilion": "window", "spider": "run_points"}
LABELS = {"gems": "Figurine points", "pavilion": "Window reward", "spider": "Points for a run"}
VALUES = range(6, 11)

# Timed in the page, up to the frame that shows the answer, so that no polling counts.
TYPE_AND_WAIT = """async (output, [name, value]) => {
    const fields = [...output.querySelectorAll(".gemsim-field")];
    const field = fields.find(field => field.innerText.includes(name));
    const box = field.querySelector("input"), start = performance.now();
    box.value = value;
    box.dispatchEvent(new Event("change", {bubbles: true}));
    await new Promise(done => {
        const watcher = new MutationObserver(() => {
            if (!output.textContent.includes(`→ ${value}`)) return;
            if (output.querySelector(".gemsim-stale")) return;
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(done));
        });
        watcher.observe(output, {subtree: true, childList: true, attributes: true});
    });
    return (performance.now() - start) / 1000;
}"""


def in_kernel(game):
    explorer, shown = gemsim.widgets.explore(game).wait(), threading.Event()
    explorer._view.summary.observe(lambda _: shown.set(), "value")
    for value in VALUES:
        shown.clear()
        start = time.perf_counter()
        explorer.controls[f"rules.{SLIDERS[game]}"].value = value
        shown.wait()
        yield time.perf_counter() - start
        explorer.wait()


def in_browser(lab, game, players=None):
    output = lab.run(f"import gemsim; gemsim.widgets.explore({game!r}, players={players}).wait()")
    expect(output).to_contain_text("Change a rule", timeout=120_000)
    for value in VALUES:
        time.sleep(1)
        yield output.evaluate(TYPE_AND_WAIT, [LABELS[game], value])
        expect(output).to_contain_text("5,000 games each", timeout=120_000)


def main():
    report = Report()
    for game in SLIDERS:
        report.figure(f"{game}: first answer", statistics.median(in_kernel(game)), "s", at_most=1)
    if BROWSER:
        with tempfile.TemporaryDirectory() as folder, jupyter_lab(Path(folder)) as lab:
            lab.open("timing.ipynb", "")
            for game, players in [*((game, None) for game in SLIDERS), ("gems", 4)]:
                seconds = statistics.median(in_browser(lab, game, players))
                name = f"{game}, {players} players" if players else game
                report.figure(f"{name}: on the page", seconds, "s", at_most=1)
    report.finish()


if __name__ == "__main__":
    main()
