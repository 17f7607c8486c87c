"""The widgets under a real mouse and keyboard."""

import os
import re

import pytest
from playwright.sync_api import expect

import gemsim
from gemsim.play.base import headline
from tests.helpers import GAMES
from tests.plain.examples import FOLDER
from tests.widgets.jupyter import BROWSER, LAPTOP, jupyter_lab

pytestmark = [
    pytest.mark.exhaustive,
    pytest.mark.skipif(
        BROWSER is None and "GEMSIM_REQUIRE_BROWSER" not in os.environ,
        reason="no chromium or google-chrome on the PATH",
    ),
]

expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with jupyter_lab(tmp_path_factory.mktemp("lab")) as lab:
        lab.open("test.ipynb", "")
        yield lab
        assert lab.outside == []


@pytest.fixture(autouse=True)
def _clear_page(lab):
    """Every widget that stayed on the page would be laid out again at each later click."""
    lab.command("notebook:clear-all-cell-outputs")


def drag(lab, slider, share):
    slider.locator(".noUi-handle").hover()
    box = slider.locator(".noUi-base").bounding_box()
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + box["width"] * share, box["y"] + box["height"] / 2, steps=5)
    lab.page.mouse.up()


@pytest.mark.parametrize("name", GAMES)
def test_moves_are_made_by_clicking_the_board_and_by_keyboard(lab, name):
    game = gemsim.new_game(name, seed=1)
    seats = ["human"] * len(game.scores)
    shown = lab.run(f"import gemsim; gemsim.widgets.play({name!r}, seats={seats}, seed=1)")
    log, board = shown.locator(".gemsim-log tr"), game._ruleset.spec.board
    while game.ply < 3 or (name == "pavilion" and game.history[-1].kind != "place"):
        move = game.legal_moves()[0]
        finishing = shown.locator(f'[data-move="{move}"]').last
        expect(log).to_have_count(game.ply)
        expect(shown.locator(".gemsim-surface > svg")).to_have_attribute(
            "aria-label", headline(game)
        )
        if not finishing.count():  # A covered card shows only its top edge.
            edge = {"position": {"x": 20, "y": 6}} if name == "spider" else {}
            shown.locator(f'[data-pick="{board.path(move)[0]}"]').first.click(**edge)
        finishing.click()
        game.play(move)
        expect(log.nth(game.ply - 1)).to_contain_text(str(move))
    second = str(game.legal_moves()[1])
    moves = shown.locator(".gemsim-moves select")
    expect(moves.locator("option").nth(1)).to_have_attribute("value", second)
    moves.focus()
    moves.press("ArrowDown")
    moves.press("Enter")
    expect(log.nth(game.ply)).to_contain_text(second)


def settle(shown):
    """The kernel answers in order, so after two round trips it has dealt with every click."""
    for _ in range(2):
        was_open = "next card first" in shown.locator(".gemsim-surface").text_content()
        shown.get_by_label("Show hidden").click()
        deck = shown.locator(".gemsim-surface text", has_text="next card first")
        expect(deck).to_have_count(0 if was_open else 1)


def test_a_double_click_or_a_held_key_acts_once(lab):
    file = lab.folder / "gems-game.json"
    file.write_text("mine")
    shown = lab.run("import gemsim; gemsim.widgets.play('gems', seats=['human'] * 2, seed=1)")
    log, mouse = shown.locator(".gemsim-log tr"), lab.page.mouse

    def second_half():
        """Of a double click. It comes once the first has taken effect, at the worst moment."""
        mouse.down(click_count=2)
        mouse.up(click_count=2)
        settle(shown)

    for moves, name in enumerate(["Bot step", "Play"], 1):
        shown.get_by_role("button", name=name).last.click()
        expect(log).to_have_count(moves)
        second_half()
        assert log.count() == moves
    shown.locator("[data-pick]").first.click()
    expect(shown.locator("[data-move]")).to_have_count(2)
    second_half()
    assert shown.locator("[data-move]").count() == 2

    shown.locator(".gemsim-moves select").focus()
    for _ in range(2):
        lab.page.keyboard.down("Enter")
        expect(log).to_have_count(3)
    lab.page.keyboard.up("Enter")
    settle(shown)
    assert log.count() == 3

    shown.get_by_text("Save and load").click()
    save = shown.locator("button", has_text="Save")
    save.evaluate("button => { button.click(); button.click() }")  # Before any answer can come.
    expect(shown).to_contain_text("Click again")
    settle(shown)
    assert file.read_text() == "mine"
    save.click()
    expect(shown).to_contain_text("Click again")
    second_half()
    assert file.read_text() == "mine"
    for answer in ("Click again", "Saved as"):
        save.click()
        expect(shown).to_contain_text(answer)
    assert gemsim.load_game(file).ply == 3


@pytest.fixture
def window(lab):
    """Sets the window's height, and returns the part of it that shows the notebook."""

    def resize(height):
        lab.page.set_viewport_size(LAPTOP | {"height": height})
        status_bar = lab.page.locator("#jp-main-statusbar")
        lab.page.wait_for_function(
            "bar => Math.abs(bar.getBoundingClientRect().bottom - innerHeight) < 2",
            arg=status_bar.element_handle(),
        )
        return lab.page.locator(".jp-WindowedPanel-outer:visible").bounding_box()

    yield resize
    resize(LAPTOP["height"])


def place_of_board(shown):
    """Its box, with the widget's buttons at the top of the notebook."""
    return shown.evaluate(
        """output => {
            output.scrollIntoView();
            const board = output.querySelector(".gemsim-board > svg");
            const { x, y, width, bottom } = board.getBoundingClientRect();
            const top = output.getBoundingClientRect().y;
            return { x, y: Math.round(y - top), width, bottom: Math.round(bottom - top) };
        }"""
    )


@pytest.mark.parametrize(
    ("game", "counts"),
    [("'gems'", range(2, 7)), ("'pavilion'", range(2, 5)), ("'spider'", [1]), ("Whist", [4])],
)
def test_the_buttons_and_the_whole_board_fit_a_low_window_and_stay_put(lab, window, game, counts):
    shown = lab.run(
        f"import sys; sys.path.append({str(FOLDER)!r}); from whist import Whist; import gemsim\n"
        f"gemsim.widgets.play({game}, seats=['human'] * {max(counts)}, seed=1)"
    )
    shown.get_by_text("Players and new game").click()
    log = shown.locator(".gemsim-log tr")
    for players in counts:
        shown.get_by_label("Players", exact=True).select_option(str(players))
        shown.get_by_role("button", name="Deal a new game").click()
        expect(log).to_have_count(0)
        for height in (768, 650):
            notebook, first = window(height), place_of_board(shown)
            assert first["bottom"] <= notebook["height"]
            assert first["width"] >= 600
        shown.locator(".gemsim-moves button[title='Play']").click()
        expect(log).to_have_count(1)
        assert place_of_board(shown) == first


LOSSY = """import threading, ipywidgets, gemsim
send, go, lost = ipywidgets.Widget._send, threading.Event(), []
def lossy(widget, *message, **more):
    if type(threading.current_thread()) is threading.Thread:
        lost.append(message)
    else:
        send(widget, *message, **more)
ipywidgets.Widget._send = lossy
"""
MENDED = "ipywidgets.Widget._send = send; len(lost) > 0"


def test_bots_are_seen_to_think_and_move_where_a_threads_updates_are_lost(lab):
    shown = lab.run(
        LOSSY
        + """def slow(view, rng):
    go.wait(view.seat == 1 and 100)
    return view.legal_moves()[0]
gemsim.widgets.play('gems', seats=[slow, slow, 'human'], seed=1)"""
    )
    expect(shown).to_contain_text("Player 2 is thinking")
    lab.run("go.set()")
    expect(shown).to_contain_text("Take a card from the market.")
    expect(shown.locator(".gemsim-log tr")).to_have_count(2)
    shown.locator(".gemsim-moves button[title='Play']").click()
    expect(shown.locator(".gemsim-log tr")).to_have_count(3)
    expect(lab.run(MENDED)).to_contain_text("True")


def test_a_replay_is_scrubbed_to_its_end(lab):
    run = "gemsim.simulate('gems', games=20)"
    shown = lab.run(f"import gemsim; gemsim.widgets.replay({run}, 7)")
    expect(shown.locator(".gemsim-surface")).to_contain_text("Round 1 · Player 1 to move")
    drag(lab, shown.locator(".widget-slider"), 1.02)
    end = gemsim.simulate("gems", games=20, progress=False).replay(7)
    expect(shown.locator(".gemsim-surface > svg")).to_have_attribute("aria-label", headline(end))


def field(shown, label):
    return shown.locator(".gemsim-field", has_text=label).first


def is_within(part, window):
    box = part.bounding_box()
    return window["y"] <= box["y"] and box["y"] + box["height"] <= window["y"] + window["height"]


def test_one_figurine_is_repriced_by_mouse_with_the_answer_and_errors_in_a_low_window(lab, window):
    notebook = window(650)
    shown = lab.run("import gemsim; gemsim.widgets.explore('gems', bots='greedy', games=200)")
    status = shown.locator(".gemsim-status")
    expect(status).to_contain_text("The baseline")
    drag(lab, field(shown, "Figurine points"), 1.02)
    expect(status).to_contain_text("Figurine points: 5 → 10")
    shown.get_by_role("button", name="Back to baseline").click()
    expect(status).to_contain_text("The baseline")
    shown.get_by_text("Figurine points, one by one").click()
    expect(field(shown, "Purple")).to_be_visible()
    drag(lab, field(shown, "Purple"), 0.8)
    expect(status).to_contain_text("Figurine points (purple): 5 → 8")
    expect(shown.locator(".gemsim-stale")).to_have_count(0)
    expect(shown.locator(".gemsim-figures")).to_contain_text("Figurine: times for a player")

    shown.locator(".gemsim").evaluate("panel => panel.scrollIntoView()")
    last = field(shown, "A tie").locator("select")
    last.select_option("won by the later seat")
    expect(status).to_contain_text("won by the later seat")
    last.hover()
    assert is_within(last, notebook)
    assert is_within(status, notebook)
    copies = field(shown, "Copies of a card").locator("input")
    copies.fill("60")
    copies.press("Enter")
    expect(status.locator(".gemsim-error")).to_contain_text("at most 256 cards")
    assert is_within(copies, notebook)
    assert is_within(status, notebook)


def test_red_is_made_wild_first_and_its_star_is_shown_in_either_theme(lab):
    shown = lab.run("import gemsim; gemsim.widgets.explore('pavilion', bots='random', games=20)")
    field(shown, "Round 1").locator("select").select_option("red")
    expect(field(shown, "Round 6").locator("select")).to_have_value("purple")
    shown.get_by_label("Show").select_option("Star bonus, one by one")
    figures = shown.locator(".gemsim-figures")
    expect(shown.locator(".gemsim-status")).to_contain_text("comes up for a player")
    red, paper = figures.locator("text", has_text="red"), figures.locator("rect").first
    for theme, behind in (("Dark", "rgb(17, 17, 17)"), ("Light", "rgb(255, 255, 255)")):
        lab.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        expect(paper).to_have_css("fill", behind)
        expect(red).to_have_css("fill", re.compile("255, 255" if theme == "Dark" else "0, 0"))
        expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)


def test_a_deck_is_uploaded_edited_exported_and_saved_where_a_threads_updates_are_lost(lab):
    deck, rows = lab.folder / "mine, new.csv", "top,bottom,count\nred,blue,9\nblue,red,{}\n"
    deck.write_text(rows.format(9))
    shown = lab.run(LOSSY + "gemsim.widgets.explore('gems', bots='greedy', games=20)")
    status = shown.locator(".gemsim-status")
    expect(status).to_contain_text("The baseline")
    with lab.page.expect_file_chooser() as chooser:
        shown.locator(".widget-upload").click()
    chooser.value.set_files(deck)
    expect(status).to_contain_text("the standard deck → mine, new.csv (18 cards)")
    shown.get_by_role("button", name="Pin variant").click()
    shown.locator(".gemsim-files select").select_option(label="mine, new.csv")
    expect(shown.locator(".gemsim-files select")).not_to_contain_text("uploaded")
    deck.write_text(rows.format(11))
    expect(status).to_contain_text("mine, new.csv, version 2 (20 cards)")
    expect(shown.locator(".gemsim-figures")).to_contain_text("BaselineVariant 1Variant 2")
    expect(shown.locator(".gemsim-stale")).to_have_count(0)

    shown.get_by_text("Export", exact=True).click()
    shown.get_by_role("button", name="Export report").click()
    with lab.page.expect_download() as download:
        shown.get_by_role("link", name="Download gems-variant.html").click()
    assert download.value.path().read_bytes() == (lab.folder / "gems-variant.html").read_bytes()

    still = shown.locator("[class^=gemsim-still]")
    expect(still).to_contain_text("version 2")
    expect(still).to_be_hidden()
    saved = lab.page.evaluate("JSON.stringify(jupyterapp.shell.currentWidget.model.toJSON())")
    assert re.search(r"version 2 \(20 cards\)[^\"]*<img src='data:image/svg", saved)
    expect(lab.run(MENDED)).to_contain_text("True")


def test_the_button_of_a_fix_brings_its_explorer_into_a_low_window(lab, window):
    notebook = window(650)
    shown = lab.run("import gemsim; gemsim.diagnose('gems', 4, games=4_000, progress=False)")
    button = shown.locator(".gemsim-opens").first
    button.evaluate("button => button.scrollIntoView({ block: 'end' })")
    button.click()
    status = shown.locator(".gemsim-status")
    expect(status).to_contain_text("Head start")
    assert is_within(status, notebook)
