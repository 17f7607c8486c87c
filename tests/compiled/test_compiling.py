"""The compile cache, and what only a fresh interpreter shows."""

import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace

import pytest

import gemsim
from gemsim.compiled.aside import Aside
from gemsim.compiled.jit import cache, tracing
from gemsim.compiled.workspace import do_list, do_step, do_turn
from gemsim.core import registry
from gemsim.support import files
from tests import pig
from tests.cells import BARE_PIG, PIG, run_cell
from tests.helpers import ROOT, python

PLAY = "import gemsim; print(gemsim.new_game('gems', seed=1).to_dict()['deck'])"


@pytest.mark.exhaustive
def test_the_cache_serves_until_any_function_that_the_rules_reach_is_edited(tmp_path):
    shutil.copytree(ROOT / "gemsim", tmp_path / "gemsim", ignore=lambda *_: ["__pycache__"])
    folder = tmp_path / "cache"

    def play():
        return python("-c", PLAY, cwd=tmp_path, NUMBA_CACHE_DIR=folder)

    first, second = play(), play()
    assert "Compiling the rules for gems" in first.stderr
    assert {"_gems_" in file.name for file in folder.rglob("*.nbc")} == {True}
    assert (second.stdout, second.stderr) == (first.stdout, "")

    helper = tmp_path / "gemsim" / "compiled" / "streams.py"
    helper.write_text(helper.read_text().replace("below(owner, last + 1)", "below(owner, last)"))
    assert play().stdout != first.stdout


@pytest.mark.exhaustive
def test_a_damaged_or_unwritable_cache_is_compiled_again(tmp_path):
    script = "import gemsim, tests.pig; gemsim.core.registry.register(tests.pig.SPEC)\n"
    script += "print(gemsim.new_game('pig').legal_moves())"
    first = python("-c", script, NUMBA_CACHE_DIR=tmp_path)
    emptied, flipped = sorted(tmp_path.rglob("*.nbc"))
    content = bytearray(flipped.read_bytes())
    content[len(content) // 2] ^= 1
    flipped.write_bytes(content)
    emptied.write_bytes(b"")
    mended, warm = (python("-c", script, NUMBA_CACHE_DIR=tmp_path) for _ in range(2))
    blocked = python("-c", script, NUMBA_CACHE_DIR=flipped)  # A file, which stops root too.
    assert mended.stdout == warm.stdout == blocked.stdout == first.stdout
    assert ["Compiling" in done.stderr for done in (mended, warm, blocked)] == [True, False, True]
    assert flipped.read_bytes() != content


@pytest.mark.exhaustive
@pytest.mark.parametrize(("game", "cached"), [("gems", {"do_list"}), ("no such game", set())])
def test_a_spare_core_fills_the_cache_or_fails_unseen(game, cached, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    aside = Aside(game, [do_list, do_turn])
    aside.start()
    aside.wait_for(do_step)  # Which it never comes to.
    assert not list(tmp_path.rglob("*.nbc"))
    aside.wait_for(do_list)
    aside.stop()
    assert {file.name.partition("_gems_")[0] for file in tmp_path.rglob("*.nbc")} == cached


def test_another_processor_or_setting_has_cache_files_of_its_own(monkeypatch):
    machine = cache.machine.__wrapped__
    usual = machine()
    monkeypatch.setenv("NUMBA_CACHE_DIR", "elsewhere")
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")  # As joblib does in a worker.
    assert machine() == usual
    monkeypatch.setenv("NUMBA_OPT", "1")
    assert (optimised_less := machine()) != usual
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    assert machine() != optimised_less
    with_setting = machine()
    monkeypatch.setattr(cache.llvm, "get_host_cpu_name", lambda: "another")
    assert len({usual, with_setting, machine()}) == 3


@pytest.mark.slow
def test_a_built_in_game_that_is_in_the_cache_is_played_without_numba():
    play = "import gemsim; game = gemsim.new_game('gems', seed=1)\n"
    play += "run = gemsim.simulate('gems', 'heuristic', games=5, progress=False)\n"
    play += "said = f'{game.legal_moves()} {run.seats.score.tolist()}'\n"
    here = {}
    exec(play, here)
    there = python("-c", f"{play}import sys; print(said, 'numba' in sys.modules)")
    assert there.stdout == f"{here['said']} False\n"


def stuck(s, r, moves):
    """No move is legal."""


def test_an_error_in_machine_code_arrives_with_its_kind_and_its_words(monkeypatch):
    monkeypatch.setitem(registry._registered, "pig", replace(pig.SPEC, legal=stuck))
    with pytest.raises(RuntimeError, match="the game is not over, yet no move is legal"):
        gemsim.new_game("pig").legal_moves()


def test_idle_files_and_the_least_recent_past_the_size_limit_are_pruned(tmp_path, monkeypatch):
    for name, days in {"new.nbc": 0, "recent.nbc": 1, "idle.nbc": 100, "notes.txt": 100}.items():
        (tmp_path / name).write_bytes(bytes(100))
        os.utime(tmp_path / name, (time.time() - days * 86_400,) * 2)
    files.prune(tmp_path, "*.nbc")
    assert {file.name for file in tmp_path.iterdir()} == {"new.nbc", "recent.nbc", "notes.txt"}
    monkeypatch.setattr(files, "MOST_CACHED_BYTES", 150)
    files.prune(tmp_path, "*.nbc")
    assert {file.name for file in tmp_path.iterdir()} == {"new.nbc", "notes.txt"}


def test_a_numba_that_bypasses_the_checks_is_refused(monkeypatch):
    monkeypatch.setattr(tracing._Lowering, "lowering_class", tracing.lowering.Lower)
    with pytest.raises(gemsim.GemsimError, match="cannot check your game for mistakes under Numba"):
        run_cell(PIG, "s, 6)", "s, 66)")


@pytest.mark.exhaustive
@pytest.mark.skipif(sys.platform != "linux", reason="sets the stack's size as Linux does")
def test_endless_recursion_is_an_error_on_a_small_stack(tmp_path):
    helper = "def deeper(s, n):\n    if n < 0:\n        return 1\n"
    helper += "    return deeper(s, n + 1) % (1 + sum([n, roll(s)]))\n\n"
    (tmp_path / "game.py").write_text(
        BARE_PIG.replace("def legal", helper + "def legal").replace("s, 6)", "s, deeper(s, 0))")
    )
    command = f"ulimit -s 512; exec {sys.executable} {tmp_path / 'game.py'}"
    done = subprocess.run(["sh", "-c", command], capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "it calls itself without end" in done.stderr


@pytest.mark.slow
def test_importing_gemsim_loads_no_heavy_library():
    loaded = python("-c", "import sys, gemsim; print(*sys.modules)").stdout.split()
    assert not {"matplotlib", "ipywidgets", "numba", "pandas", "scipy", "jinja2"} & set(loaded)
