"""A built wheel, away from the checkout."""

import os
import zipfile

import pytest

from tests.helpers import ROOT, python

USE = """
import os, sys
import gemsim
from gemsim.cli.tour import copy_tour
from gemsim.widgets.panel import Surface
from pathlib import Path

assert sys.argv[1] in gemsim.__file__
del os.fork
copied, _ = copy_tour(Path("lab"))
run = gemsim.simulate("gems", "random", games=20, rules="lab/data/rules/gems-rare-purple.toml")
for name in ("a.html", "a.pdf"):
    gemsim.report(gemsim.compare(run, run), name)
assert Surface()._css
print(*(path.as_posix() for path in copied), sep="\\n")
"""


@pytest.mark.exhaustive
@pytest.mark.skipif(os.name != "posix", reason="names the user's cache folder as Linux does")
def test_a_wheel_works_with_no_compiler_and_no_place_for_a_cache_in_the_package(tmp_path):
    python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path)
    (wheel,), site = tmp_path.glob("*.whl"), tmp_path / "site"
    zipfile.ZipFile(wheel).extractall(site)
    for package in site.glob("**/__init__.py"):
        (package.parent / "__pycache__").touch()  # Unlike permissions, this stops root too.
    before = sorted(site.rglob("*"))
    away = {"cwd": tmp_path, "PYTHONPATH": site, "PATH": "", "XDG_CACHE_HOME": tmp_path / "cache"}
    away["NUMBA_CACHE_DIR"] = ""
    copied = python("-c", USE, site, **away).stdout.splitlines()
    tour = [
        *ROOT.glob("notebooks/*.ipynb"),
        *ROOT.glob("data/rules/*"),
        *ROOT.glob("data/prototypes/*.*"),
        *ROOT.glob("data/*/run.json"),
    ]
    assert {f"lab/{path.relative_to(ROOT).as_posix()}" for path in tour} <= set(copied)
    assert sorted(site.rglob("*")) == before
    assert any((tmp_path / "cache").rglob("*.nbc"))
