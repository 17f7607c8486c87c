"""A designer's mistake gets an error that points at their line."""

from functools import partial

import pytest

import gemsim
from gemsim.testing import check_game
from tests.cells import BARE_PIG, PIG, TRICKS, TWO_DECKS, edited, run_cell
from tests.helpers import python, simulate

ROLLED = "s.die = roll(s, 6)"
LEGAL = "return [ROLL, HOLD] if s.total > 0 else [ROLL]"
TOP = "import enum, random\nimport numpy as np\nTABLE, Face = [1, 2], enum.IntEnum('Face', 'ONE')\n"

# Lines in place of ROLLED, each with a part of its message.
FAILS_IN_PLAY = {
    "s.die = s.scores[s.ply + 3]": "an index is out of range",
    "s.die = [1, 2][s.total + 2]": "an index is out of range",
    "s.die = 6 // s.total": "division by zero",
    "s.die = roll(s, 0)": "a die needs",
    "award(s, 7, 1)": "no such seat",
    "award(s, 0, 1, 1)": "no such source",
    "assert s.total > 0, 'a total'": "a total (AssertionError)",
    "while s.total % 7 != 8: s.total += 1": "this loop does not end",
    "s.total += 0.5": "holds whole numbers",
    "s.scores[0] += 3 / 2": "holds whole numbers",
    "award(s, 0, 3 / 2)": "points are whole numbers",
    "s.die = gemsim.kit.take(s.scores, -1)": "no card to take",
    "finish(s, won=False)": "won is for a solitaire",
}
FAILS_TO_COMPILE = {
    "s.dice = roll(s, 6)": "have 'dice'. Did you mean 'die'?",
    "s.die = r.maximum": "have 'maximum'. Declare it in register",
    "s.die = s.target": "the options in r",
    "s.die = rol(s, 6)": "the name rol is not defined",
    "s.die = len(open('x').read())": "compiled code cannot use open",
    "s.die = s.total + 'x'": "Numba cannot compile this",
    "s.scores.append(1)": "has a fixed length, and no append",
    "r.target -= 1": "options cannot be changed",
    "import math": "an import must stand outside",
    "s.die = random.randint(1, 6)": "would not repeat from a seed",
    "s.die = np.random.randint(1, 7)": "would not repeat from a seed",
    "award(s, 0, 1, 'banked')": "the source is a number",
    "s.scores = [1, 2]": "as in s.scores[:] = ",
    "s.die = sum(n for n in range(3))": "square brackets",
    "TABLE[0] = 1": "from outside the function cannot be changed",
    "s.die = Face.ONE.value": "Leave out .value",
}
# For some lines of Pig, the wrong ones that compile.
SLIPS = {
    ROLLED: list(FAILS_IN_PLAY),
    LEGAL: [
        "return [ROLL, 2]",
        "return [roll(s, 2) - 1]",
        "return [ROLL, ROLL, HOLD]",
        "s.die += 1; return [ROLL, HOLD]",
    ],
    "end_turn(s)": ["s.to_move += 1", "s.scores[5] += 1", "s.round -= 1", "pass"],
    "finish(s)": ["pass"],
}


def pig_with(old, new):
    """Pig, playing `new` in place of `old`.

    All of SLIPS are branches of one game, which is compiled once. The state that it starts from
    chooses among them, and that is no part of its code.
    """
    if new not in SLIPS.get(old, []):
        return TOP + edited(PIG, old, new)
    slips = [(right, wrong) for right in SLIPS for wrong in SLIPS[right]]
    source = edited(PIG, '"die": 0', f'"die": 0, "slip": {slips.index((old, new))}')
    for right, wrongs in SLIPS.items():
        (line,) = (line for line in source.splitlines() if line.strip() == right)
        indent = line.removesuffix(right)
        branches = [f"if s.slip == {slips.index((right, w))}:\n{indent}    {w}" for w in wrongs]
        choice = f"\n{indent}el".join([*branches, f"se:\n{indent}    {right}"])
        source = edited(source, line, indent + choice)
    return TOP + source


# Likewise, one compiled Tricks holds three mistakes.
SLIPPERY_TRICKS = edited(
    TRICKS,
    "if other != seat:",
    "if other >= 0 if s.slip == 1 else (other == seat) == (s.slip == 2):",
    "return [card for card in",
    "return [0] if s.slip == 2 else [0 + card for card in",
    "kit.shuffle(s, s.deck)",
    "kit.shuffle(s, s.deck)\n    if r.trick_points == 3: r.head_start[0] += 1",
    '"best": -1',
    '"best": -1, "slip": 0',
    "    features={spends: -0.5},\n",
    "",
)
HIDES_EVERY_HAND = edited(SLIPPERY_TRICKS, '"slip": 0', '"slip": 1')
HIDES_ONES_OWN_HAND = edited(SLIPPERY_TRICKS, '"slip": 0', '"slip": 2')


def error_of(source, *edits):
    with pytest.raises(gemsim.GemsimError) as caught:
        run_cell(source, *edits)
    return str(caught.value)


@pytest.mark.exhaustive
@pytest.mark.parametrize(("line", "cause"), (FAILS_IN_PLAY | FAILS_TO_COMPILE).items())
def test_the_line_is_named_and_shown(line, cause):
    source = pig_with(ROLLED, line)
    number = 1 + [text.strip() for text in source.splitlines()].index(line)
    message = error_of(source)
    assert f"function apply, line {number} of its cell: " in message
    assert cause in message
    assert f"\n    {line}" in message
    assert len(message) < 420


@pytest.mark.parametrize(
    ("top", "use", "cause"),
    [
        ("import numba\nsides = numba.vectorize(lambda n: n + 5)", "sides(1)", "cannot use sides"),
        ("import numba\nsides = numba.stencil(lambda a: a[0])", "sides(1)", "cannot use sides"),
        ("class Die:\n    SIDES = 6", "Die.SIDES", "cannot use Die"),
        ("import enum\nF = enum.IntEnum('F', 'A B')", "F(1)", "make list(F) outside"),
        ("import enum\nF = enum.Enum('F', 'A B')", "len(F)", "make list(F) outside"),
        ("DIE = {'sides': 6}", "DIE['sides']", "cannot use DIE"),
    ],
)
def test_a_value_that_compiled_code_cannot_use_is_refused_before_compiling(top, use, cause, capsys):
    message = error_of(f"{top}\n{PIG}", ROLLED, f"s.die = roll(s, {use})")
    assert cause in message
    assert message.endswith(f"\n    s.die = roll(s, {use})")
    assert "Compiling" not in capsys.readouterr().err


def test_a_default_after_a_star_is_refused_at_its_function():
    message = error_of(f"def sides(*, n=6):\n    return n\n{PIG}", "s, 6)", "s, sides())")
    assert "function sides, line 1 of its cell: compiled code takes no default" in message


@pytest.mark.exhaustive
def test_the_innermost_function_is_named_in_a_worker_too():
    helper = "def late(s):\n    return s.scores[100 * (s.scores[0] > 150)]\n\n\ndef legal("
    run_cell(PIG, "def legal(", helper, ROLLED, f"{ROLLED} + 0 * late(s)", "(100,", "(10,")
    for bot in ("heuristic", lambda view, rng: view.legal_moves()[-1]):
        with pytest.raises(gemsim.GemsimError, match=r"function late, line \d+") as caught:
            simulate("own", bot, rules={"target": 400}, n_jobs=2, games=400)
        assert "\n    return s.scores[100 * (s.scores[0] > 150)]\nThis was in game" in str(
            caught.value
        )


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("old", "new", "function", "cause"),
    [
        (LEGAL, "return ['roll', 'hold']", "legal", "each a whole number"),
        (LEGAL, "pass", "legal", "must return a list of moves"),
        (LEGAL, "return [ROLL, 2]", "legal", "a move that has no text"),
        (LEGAL, "return range(1 - s.ply)", "legal", "no move, but the game is not over"),
        (LEGAL, "return [roll(s, 2) - 1]", "legal", "must not roll or shuffle"),
        ("end_turn(s)", "s.to_move += 1", "apply", "left s.to_move at no seat"),
        ("end_turn(s)", "s.scores[5] += 1", "apply", "scored for no seat"),
        ("end_turn(s)", "s.round -= 1", "apply", "s.round may only rise"),
        ("return 5 / 6 * (s.total + 4) if", "return None if", "one_more_roll", "return a number"),
        ('["roll", "hold"]', 'lambda move: ["roll"][move]', "<lambda>", "out of range"),
        ("legal=legal,", "legal=legal, board=lambda view: '<p>',", "<lambda>", "well-formed SVG"),
    ],
)
def test_a_breach_of_the_interface_names_the_function(old, new, function, cause):
    message = error_of(pig_with(old, new))
    assert f"function {function}, line" in message
    assert cause in message


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"own"', '"gems"', "one of gemsim's own games"),
        ('"own"', '"../x"', "A game's name"),
        ("range(2, 5)", "(2, 4)", "every count in a range"),
        ("range(2, 5)", "9", "from 1 to 8"),
        ('"die": 0', '"round": 0', "its own use for the name 'round'"),
        ('"die": 0', '"the die": 0', "must be a name"),
        ('"die": 0', '"die": []', "with room for the most"),
        ('"die": 0', '"die": "six"', "must be a number"),
        ('"die": 0', '"die": [[1], [1, 2]]', "one length"),
        ('"die": 0', '"die": range(10**12)', "at most 4,000 numbers"),
        ("option(100,", "option(0.5,", "Give a chance in percent"),
        ("option(100,", "option(5,", "The default of target must be"),
        ('{"target"', '{"players"', "its own use for the name 'players'"),
        ("def apply(s, r, move)", "def apply(s, move)", "apply must take (s, r, move)"),
        ("legal=legal", "legal=None", "legal must be a plain function"),
        ('["roll", "hold"]', '["roll", "Roll"]', "both written"),
        ('["roll", "hold"]', '"roll"', "move_text must be a list"),
        ('["banked"]', '["start"]', "sources must list"),
        ("{one_more_roll: 1}", "[one_more_roll]", "features must map"),
        ("{one_more_roll: 1}", "{lambda s, r, move: 1: 1}", "a name of its own"),
    ],
)
def test_a_bad_declaration_is_refused_before_compiling(old, new, cause, capsys):
    assert cause in error_of(PIG, old, new)
    assert "Compiling" not in capsys.readouterr().err


@pytest.mark.exhaustive
def test_a_failed_edit_does_not_leave_the_old_rules_in_play():
    run_cell(BARE_PIG)
    error_of(PIG, ROLLED, "s.dice = 1")
    with pytest.raises(gemsim.GemsimError, match="Unknown game 'own'"):
        gemsim.new_game("own")


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("source", "edits", "fault"),
    [
        (pig_with(LEGAL, "return [ROLL, ROLL, HOLD]"), (), "both written 'roll'"),
        (
            pig_with(LEGAL, "s.die += 1; return [ROLL, HOLD]"),
            (),
            "legal moves changes the position",
        ),
        (
            pig_with("finish(s)", "pass"),
            ("legal=legal,", "legal=legal, move_limit=40,"),
            "no game ends",
        ),
        (pig_with("end_turn(s)", "pass"), (), "only one of 2 players ever moves"),
        (TWO_DECKS, (", deck=1", ""), "cards of monsters lie in gold"),
        (HIDES_EVERY_HAND, (), "Hide only what the mover cannot see"),
    ],
    ids=range(6),
)
def test_check_game_explains_what_playing_does_not_show(source, edits, fault):
    run_cell(source, *edits)
    with pytest.raises(gemsim.GemsimError, match=fault):
        check_game("own")


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("source", "doubt"),
    [
        (edited(SLIPPERY_TRICKS, "    hidden=hidden,\n", ""), "bots can read the order of deck"),
        (HIDES_ONES_OWN_HAND, "sees every row of hands but their own"),
    ],
    ids=["nothing hidden", "the wrong way round"],
)
def test_check_game_warns_of_hiding_that_looks_like_a_slip(source, doubt):
    run_cell(source)
    with pytest.warns(UserWarning, match=doubt):
        check_game("own")


@pytest.mark.exhaustive
def test_an_endless_recursion_is_an_error_and_a_sound_one_plays_after_it():
    flood = "def flood(n, step):\n    if n == 0:\n        return 0\n"
    flood += "    return flood(n - step, step) % 7 + flood(0, step)\n\n\ndef legal("
    run_cell(PIG, "def legal(", flood, ROLLED, f"{ROLLED} + flood(900, 1 + 6 * (r.target == 11))")
    with pytest.raises(gemsim.GemsimError, match=r"function flood, .* calls itself without end"):
        simulate("own", "random", rules={"target": 11})
    assert len(simulate("own", "random")) == 50


@pytest.mark.exhaustive
def test_a_game_with_a_recursive_helper_plays_in_a_second_process_too(tmp_path):
    depth = "def depth(n):\n    if n <= 0:\n        return 0\n    return depth(n - 1) + depth(0)\n"
    file = tmp_path / "game.py"
    file.write_text(depth + BARE_PIG.replace(ROLLED, f"{ROLLED} + depth(3)") + "print('played')")
    for _ in range(2):
        assert python(file, NUMBA_CACHE_DIR=tmp_path).stdout == "played\n"


@pytest.mark.exhaustive
def test_hiding_a_copy_is_refused():
    message = error_of(TWO_DECKS, "hide(unseen, s.gold)", "hide(unseen, s.gold[s.gold > 0])")
    assert "function hidden" in message
    assert "this is a copy" in message


@pytest.mark.exhaustive
def test_a_change_to_a_list_of_the_options_is_refused_by_hand_and_in_a_run():
    run_cell(SLIPPERY_TRICKS)
    for use in (gemsim.new_game, partial(simulate, bots="random")):
        with pytest.raises(gemsim.GemsimError, match="a list of the options r was changed"):
            use("own", rules={"trick_points": 3})
