"""Draw the README's two pictures: `python tools/draw_readme.py`."""

from pathlib import Path

import gemsim
from gemsim.plots.images import as_svg, drawn

IMAGES = Path(__file__).parent.parent / "docs" / "images"

game = gemsim.new_game("gems", players=3, seed=4)
while game.ply < 43:
    game.play(game.suggest())
game.save(IMAGES / "board.svg")

study = gemsim.studies.figurines(players=[2, 4])
chart = as_svg(drawn(lambda: study.plot("ignoring")))
(IMAGES / "chart.svg").write_text(chart, encoding="utf-8")
