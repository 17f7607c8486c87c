"""Saving replaces only what is empty or an earlier file of its kind, and says what stops it."""

import io
import json
import os
import shutil
from pathlib import Path

import pypdf
import pytest
from pypdf.annotations import Text

import gemsim
from tests.helpers import ROOT, contents, python, simulate

RELEASED = ROOT / "tests" / "stored" / "released"
EARLIER = {
    ".json": RELEASED / "barter-game.json",
    ".svg": RELEASED / "exports" / "board.svg",
    **{suffix: RELEASED / "exports" / f"report{suffix}" for suffix in (".html", ".pdf", ".xlsx")},
}
FOREIGN = [
    b'{"cells": [], "nbformat": 4}',
    b"top,bottom\nred,blue\n",
    (RELEASED / "barter-logged" / "run.json").read_bytes(),
    (ROOT / "data" / "positions" / "gems-chain.json").read_bytes(),
    (ROOT / "docs" / "images" / "chart.svg").read_bytes(),
    bytes.fromhex("d0cf11e0a1b11ae1") + bytes(4000),  # A workbook with a password.
    b"<!DOCTYPE html><p>The report was made by gemsim 0.1.0, and here are my notes on it.</p>",
]


@pytest.fixture(scope="module")
def report():
    return gemsim.report(gemsim.tournament("gems", ["greedy", "random"], games=20, progress=False))


@pytest.fixture(scope="module")
def run_report():
    return gemsim.report(simulate("gems", "greedy", games=20))


@pytest.fixture
def saver(report):
    return lambda suffix: gemsim.new_game("gems") if suffix in (".json", ".svg") else report


@pytest.mark.parametrize("suffix", EARLIER)
def test_a_file_of_another_kind_is_replaced_only_when_told_to(tmp_path, saver, suffix):
    file, save = tmp_path / f"mine{suffix}", saver(suffix).save
    other_kinds = [path.read_bytes() for kind, path in EARLIER.items() if kind != suffix]
    for content in FOREIGN + other_kinds:
        file.write_bytes(content)
        with pytest.raises(gemsim.GemsimError, match=r"mine\.\w+ is not .* overwrite=True"):
            save(file)
        assert contents(tmp_path) == {file: content}
    with pytest.raises(gemsim.GemsimError, match="overwrite must be True or False"):
        save(file, overwrite="no")
    save(file, overwrite=True)
    assert file.read_bytes() != content


@pytest.mark.parametrize("suffix", EARLIER)
def test_an_empty_file_and_an_earlier_one_of_any_release_are_replaced(tmp_path, saver, suffix):
    file, save = tmp_path / f"mine{suffix}", saver(suffix).save
    released = EARLIER[suffix].read_bytes()
    for content in (b"", released, None):
        if content is not None:
            file.write_bytes(content)
        before = file.stat().st_ino
        save(file)
        assert file.stat().st_ino != before
        assert list(tmp_path.iterdir()) == [file]


def test_a_pdf_with_a_readers_comment_and_any_other_pdf_are_kept(tmp_path, report):
    commented, blank = pypdf.PdfWriter(EARLIER[".pdf"], incremental=True), pypdf.PdfWriter()
    commented.add_annotation(0, Text(text="Check this", rect=(9, 9, 50, 50)))
    blank.add_blank_page(100, 100)
    for writer in (commented, blank):
        writer.write(content := io.BytesIO())
        (tmp_path / "a.pdf").write_bytes(content.getvalue())
        with pytest.raises(gemsim.GemsimError, match="is in the way"):
            report.save(tmp_path / "a.pdf")


@pytest.mark.skipif(os.name != "posix", reason="makes a pipe")
def test_a_folder_or_a_pipe_is_never_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path, message in ((tmp_path, "is a folder"), (tmp_path / "pipe", "a pipe")):
        with pytest.raises(gemsim.GemsimError, match=message):
            gemsim.new_game("gems").save(path, overwrite=True)


@pytest.mark.parametrize(
    "mine",
    ["a.html", "a.pdf", "a.xlsx", "a/contents.csv", "a/rules.csv", "a/pairs.csv", "a/luck_x.csv"],
)
def test_a_file_in_the_way_is_found_before_any_game(tmp_path, monkeypatch, mine):
    (tmp_path / mine).parent.mkdir(exist_ok=True)
    (tmp_path / mine).write_text("mine")
    monkeypatch.delattr("gemsim.reports.survey.diagnose")
    with pytest.raises(gemsim.GemsimError, match=f"{Path(mine).name} is not from an earlier"):
        gemsim.report("gems", tmp_path / mine.partition("/")[0])


@pytest.fixture
def tables(tmp_path):
    """A released tournament's CSV files, and a deck beside them."""
    folder = shutil.copytree(RELEASED / "exports" / "tables", tmp_path / "tables")
    (folder / "deck.csv").write_text("mine", encoding="utf-8-sig")
    return folder


def test_a_released_reports_tables_all_go_and_the_users_stay(tables, run_report):
    (tables / "pairs.csv").write_text("mine now")
    run_report.save(tables)
    expected = {*run_report.tables, "contents", "deck", "pairs"}
    assert {path.stem for path in tables.iterdir()} == expected
    assert (tables / "pairs.csv").read_text() == "mine now"


def test_a_users_table_under_a_reports_name_is_replaced_only_when_told_to(tables, run_report):
    (tables / "rules.csv").write_text("mine")
    before = contents(tables)
    with pytest.raises(gemsim.GemsimError, match=r"rules\.csv is not from an earlier report"):
        run_report.save(tables)
    assert contents(tables) == before
    run_report.save(tables, overwrite=True)
    assert {path.stem for path in tables.iterdir()} == {*run_report.tables, "contents", "deck"}


@pytest.mark.parametrize("fault", [PermissionError(13, "It is open in Excel"), KeyboardInterrupt()])
def test_a_csv_export_that_stops_at_any_step_leaves_no_mix(tables, run_report, monkeypatch, fault):
    def visible():
        return {p.name: c for p, c in contents(tables).items() if not p.name.startswith(".")}

    old, states, left = contents(tables), [], 0
    new = {p.name: c for p, c in contents(run_report.save(tables.parent / "new")).items()}
    earlier, steps = visible(), len(old) - 1 + len(new)

    def failing(step):
        def counted(*arguments):
            nonlocal left
            states.append(visible())  # What a kill would leave.
            if (left := left - 1) == 0:
                raise fault
            return step(*arguments)

        return counted

    for name in ("rename", "replace"):
        monkeypatch.setattr(Path, name, failing(getattr(Path, name)))
    for step in range(steps):
        left = step + 1
        with pytest.raises((gemsim.GemsimError, KeyboardInterrupt)):
            run_report.save(tables)
        assert contents(tables) == old
    new["deck.csv"] = earlier["deck.csv"]
    for state in states:
        assert state.items() <= earlier.items() or state.items() <= new.items()
        assert "contents.csv" in state or list(state) == ["deck.csv"]


UNPRIVILEGED = """
import json, os, sys, tempfile
from pathlib import Path
import gemsim
from gemsim.cli import main
from gemsim.runs import execute

def play(out, **more):
    return gemsim.simulate("gems", "greedy", games=20, out=out, n_jobs=1, progress=False, **more)

def command(*arguments):
    sys.argv[1:] = arguments
    try:
        main()
    except SystemExit as stop:
        raise gemsim.GemsimError(stop.code)

def sweep(out):
    gemsim.sweep("gems", {"copies": [1, 2]}, games=20, out=out, retune=True, progress=False)

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    run, game = play("run"), gemsim.new_game("gems")
    report = gemsim.report(run, "tables")
    game.save("game.json")
    gemsim.sweep
    is_root, said = os.getuid() == 0, []
    if is_root:
        for path in (Path(), *Path().rglob("*")):
            os.chown(path, 65534, 65534)
    execute.play = None  # No game may be played from here on.
    for name, mode, call in json.loads(sys.argv[1]):
        (path,) = Path().glob(name)
        usual = path.stat().st_mode
        path.chmod(mode)
        os.seteuid(65534 if is_root else os.getuid())
        try:
            eval(call)
            said.append("nothing")
        except Exception as error:
            said.append(f"{type(error).__name__}: {error}")
        os.seteuid(os.getuid())
        path.chmod(usual)
    assert len(gemsim.load("run").moves)
    os.chdir("/")
print(json.dumps(said))
"""
READS = ["gemsim.load('run').seats", "play('run')", "command('report', 'run')"]
BARRED = [
    *[(name, 0, call) for name in ("run", "run/run.json", "run/games") for call in READS],
    *[(name, 0, call) for name in ("run/seats", "run/seats/*") for call in READS],
    *[("run", 0o600, call) for call in READS],
    ("run", 0, "run.read('seats')"),
    ("run", 0, "gemsim.report(run)"),
    ("run", 0, "run.save('copy')"),
    ("run", 0, "play('run', overwrite=True)"),
    ("run", 0, "command('report', 'run/inner')"),
    ("run", 0o500, "play('run')"),
    *[
        ("tables", mode, call)
        for mode in (0, 0o500)
        for call in (
            "game.save('tables/a.json')",
            "run.save('tables/a/b')",
            "play('tables/a')",
            "sweep('tables/a')",
            "report.save('tables')",
            "gemsim.report('gems', 'tables/a/b.html')",
            "command('simulate', 'gems', '--report', 'tables/a.xlsx')",
        )
    ],
    ("tables", 0o300, "gemsim.report('gems', 'tables')"),
    ("tables/rules.csv", 0o400, "gemsim.report('gems', 'tables')"),
    ("game.json", 0o400, "game.save('game.json', overwrite=True)"),
    ("game.json", 0, "gemsim.load_game('game.json')"),
]


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sets permissions")
def test_what_may_not_be_read_or_written_is_said_so_before_any_game():
    said = json.loads(python("-c", UNPRIVILEGED, json.dumps(BARRED)).stdout)
    unclear = [
        (case, text)
        for case, text in zip(BARRED, said, strict=True)
        if not (text.startswith("GemsimError") and text.endswith("Permission denied."))
    ]
    assert unclear == []
