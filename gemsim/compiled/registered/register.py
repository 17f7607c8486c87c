"""`register`: make a designer's game known by its name."""

import inspect
import types
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gemsim.compiled.bot_settings import MAX_FEATURES
from gemsim.compiled.default_board import DEFAULT_BOARD
from gemsim.compiled.registered import adapters, display, fields
from gemsim.compiled.registered.snapshots import Snapshot
from gemsim.compiled.source_map import SourceMap
from gemsim.compiled.spec import CompiledSpec
from gemsim.compiled.state import MAX_CHOICES, MAX_EVENTS, MAX_SOURCES
from gemsim.core import registry
from gemsim.core.spec import checked_name, checked_player_counts
from gemsim.core.strategy import MAX_WEIGHT, Feature, SearchPlan, Strategy
from gemsim.errors import GemsimError, RulesError, warn
from gemsim.support.bytecode import (
    codes_in,
    describe,
    outside_names,
    source_hash,
    stored_attributes,
)
from gemsim.support.checks import number, whole
from gemsim.support.code_hash import code_hash, version_of
from gemsim.support.text import shown

Function = Callable[..., Any]

TRIAL_GAMES, TRIAL_MOVES = 6, 2_000
SECONDS_PER_FEATURE = 5e-7  # A guess. Timing it would make the size of a study vary.
MAX_MOVE_LIMIT = 200_000

_ARGUMENTS = {
    "setup": "s, r",
    "legal": "s, r",
    "apply": "s, r, move",
    "hidden": "s, seat, unseen",
    "A feature": "s, r, move",
    "move_text": "move",
    "board": "view",
}
_snapshots: dict[str, Snapshot] = {}


def register(
    name: str,
    *,
    players: int | Sequence[int],
    state: Mapping[str, Any],
    options: Mapping[str, Any] | None = None,
    setup: Function | None = None,
    legal: Function,
    apply: Function,
    move_text: Sequence[str] | Callable[[int], str],
    sources: Sequence[str] = ("play",),
    features: Mapping[Function, float] | None = None,
    hidden: Function | None = None,
    board: Callable[[Any], str] | None = None,
    summary: str = "",
    move_limit: int = 10_000,
) -> None:
    """Add your own game, or replace it. It is compiled, and tried in a few random games.

    In your functions, `s` is the state and `r` the options. `gemsim.kit` has dice and the like.

    Args:
        name: What `simulate` and the rest call it.
        players: One count, or several such as `range(2, 5)`.
        state: Each field with its first value: a number, True or False, or a list of them.
        options: Each rule value with its default, or with a `kit.option`.
        setup: `setup(s, r)` shuffles and deals.
        legal: `legal(s, r)` returns the mover's moves, as a list of whole numbers.
        apply: `apply(s, r, move)` makes one, and ends the turn or the game if it should.
        move_text: Each move's words: a list, or a function of the move.
        sources: The kinds of points, for `kit.award`.
        features: For the `heuristic` bot, each `feature(s, r, move)` with its weight in points.
        hidden: `hidden(s, seat, unseen)` calls `kit.hide` on what the seat cannot see.
        board: `board(view)` returns SVG.
        summary: A sentence for reports.
        move_limit: A game is stopped after this many moves.

    Examples:
        In each of six turns, a player scores either a hidden card or the roll of a die.

        >>> import gemsim
        >>> from gemsim import kit
        >>> def setup(s, r):
        ...     kit.shuffle(s, s.deck)
        >>> def hidden(s, seat, unseen):
        ...     kit.hide(unseen, s.deck)
        >>> def points(s, move):
        ...     return kit.take(s.deck, s.ply) if move == 0 else kit.roll(s)
        >>> def move_on(s):
        ...     if s.ply == 5:
        ...         kit.finish(s)
        ...     else:
        ...         kit.end_turn(s)
        >>> def apply(s, r, move):
        ...     kit.award(s, s.to_move, points(s, move))
        ...     move_on(s)
        >>> gemsim.register(
        ...     "gamble",
        ...     players=2,
        ...     state={"deck": [0, 1, 2, 4, 6, 8]},
        ...     setup=setup,
        ...     legal=lambda s, r: [0, 1],
        ...     apply=apply,
        ...     move_text=["draw", "roll"],
        ...     hidden=hidden,
        ... )
        >>> game = gemsim.new_game("gamble")
        >>> for move in ["draw", "roll"] * 3:
        ...     game.play(move)
        >>> game
        <Game of gamble, finished after 6 moves, scores 7, 7>
    """
    if checked_name(name) in registry.BUILT_IN:
        raise GemsimError(f"{name} is one of gemsim's own games. Choose another name.")
    registry.forget(name)  # Or a failed edit would leave the old rules in play.
    counts, first = checked_player_counts("players", players), fields.state_fields(state)
    model, kinds = (
        fields.options_model(options or {}, counts),
        _sources(sources, counts[-1]),
    )
    record = fields.state_record(first, counts[-1], len(kinds) - 1)

    compiled, plain = Snapshot(name, compiled=True), Snapshot(name, compiled=False)
    given = {"setup": setup, "legal": legal, "apply": apply, "hidden": hidden}
    own = {
        role: compiled.of(_checked(role, function))
        for role, function in given.items()
        if function is not None or role in ("legal", "apply")
    }
    counts_rounds = _counts_rounds(list(compiled.copies.values()))
    weighed = _features(features)
    measures = [compiled.of(function) for function in weighed]
    texts = (
        plain.of(_checked("move_text", move_text))
        if callable(move_text)
        else display.checked_texts(move_text)
    )

    def described_by(hash_of: Callable[[Any], str]) -> tuple[Any, ...]:
        # The tables hold the moves' words and the sources' names, so those belong to it too.
        wording = (hash_of([texts]), plain.data()) if callable(texts) else texts
        return hash_of(own.values()), *first.values(), kinds, wording

    roles = own | {f"feature {place}": measure for place, measure in enumerate(measures, 1)}
    spec = CompiledSpec(
        name=name,
        summary=str(summary),
        version=version_of(*described_by(code_hash)),
        bytecode_version=1 + zlib.crc32(describe(described_by(source_hash)).encode()) % 999_999,
        counts_rounds=counts_rounds,
        players=counts,
        state=record,
        rules=fields.rules_record(model, record),
        options=model,
        pack=partial(fields.pack, first),
        setup=adapters.setup_hook(own.get("setup"), len(kinds) - 1),
        legal=adapters.legal_hook(own["legal"], None if callable(texts) else len(texts)),
        apply=adapters.apply_hook(own["apply"]),
        hidden=own.get("hidden"),
        notation=display.notation_of(name, texts, first),
        sources=kinds,
        board=DEFAULT_BOARD
        if board is None
        else display.board_of(name, plain.of(_checked("board", board))),
        measure=adapters.measure_hook(measures),
        strategy=Strategy(
            features=(*Strategy().features, *weighed.values()),
            version=code_hash(measures),
        ),
        source_map=SourceMap(name, compiled.copies.values(), roles),
        move_limit=whole("move_limit", move_limit, 1, MAX_MOVE_LIMIT),
    )
    _snapshots[name] = compiled
    tried = _tried(spec)
    for leak in tried.under(model()).leaks(counts[-1]):
        warn(leak)
    registry.register(tried, partial(_warn_of_edits, name))


def _checked(role: str, given: Any) -> Any:
    function, arguments = getattr(given, "py_func", given), _ARGUMENTS[role]
    if not isinstance(function, types.FunctionType):
        raise GemsimError(f"{role} must be a plain function of ({arguments}), not {shown(given)}.")
    try:
        inspect.signature(function).bind(*arguments.split(", "))
    except TypeError:
        found = f"{function.__name__}{inspect.signature(function)}"
        raise GemsimError(f"{role} must take ({arguments}), but it is {found}.") from None
    return function


def _counts_rounds(rules: list[Any]) -> bool:
    """Rounds are real ones if `end_turn` alone counts them, or the rules alone."""
    stored = {field for function in rules for field in stored_attributes(function)}
    if "round" not in stored:
        return "to_move" not in stored
    read = (value for function in rules for value in outside_names(function).values())
    names = {name for f in rules for code in codes_in(f.__code__) for name in code.co_names}
    return "end_turn" not in names | {getattr(value, "__name__", "") for value in read}


def _sources(sources: Any, players: int) -> tuple[str, ...]:
    """The designer's, and last the one for points given in the set-up."""
    most = min(MAX_SOURCES - 1, MAX_EVENTS // players)
    is_list = isinstance(sources, list | tuple) and 0 < len(sources) <= most
    if is_list and all(isinstance(name, str) and name.strip() for name in sources):
        kinds = (*sources, "start")
        if len(set(kinds)) == len(kinds):
            return kinds
    raise GemsimError(
        f"sources must list 1 to {most} different names other than 'start', not {shown(sources)}."
    )


def _features(features: Any) -> dict[Function, Feature]:
    if not isinstance(features, Mapping | None) or len(features or ()) >= MAX_FEATURES:
        raise GemsimError(
            f"features must map up to {MAX_FEATURES - 1} functions to their weights, as in "
            f"{{risk: -1.5}}, not {shown(features)}."
        )
    found, names = {}, {"points", "total", "chosen", "considered"}
    for given, weight in (features or {}).items():
        function = _checked("A feature", given)
        name = function.__name__
        if name in names or not name.isidentifier():
            raise GemsimError(
                f"A feature needs a def with a name of its own, and {name} is not one."
            )
        names.add(name)
        start = number(f"The weight of {name}", weight, -MAX_WEIGHT, MAX_WEIGHT)
        found[function] = Feature(name, (inspect.getdoc(function) or "").partition("\n")[0], start)
    return found


def _tried(spec: CompiledSpec) -> CompiledSpec:
    """The game with its usual length, from random games that also bring mistakes to light."""
    from gemsim.play.game import deal

    ruleset, rng, lengths = spec.under(spec.options()), np.random.default_rng(0), []
    choices: list[int] = []
    for seed in range(TRIAL_GAMES):
        players = spec.players[seed % len(spec.players)]
        game = deal(ruleset, players, seed)
        try:
            if seed == 0:
                game.to_svg()
                if len(spec.strategy.features) > 1:
                    game.view().features(game.legal_moves()[0])
            while not game.is_over and game.ply < TRIAL_MOVES:
                moves = game.legal_moves()
                choices.append(len(moves))
                game.play(moves[rng.integers(len(moves))])
        except RulesError as error:
            if not game.history:
                raise
            last = ", ".join(map(str, game.history[-5:]))
            where = f"with {players} players, after move {game.ply}. The last moves were: {last}"
            raise RulesError(f"{error}\nThis was in a random game {where}.") from None
        lengths.append(game.ply if game.is_over else spec.move_limit)
    typical = max(1, round(np.mean(lengths)))
    horizon = min(typical, SearchPlan.horizon_moves)
    plan = SearchPlan(candidates=MAX_CHOICES, typical_moves=max(1, horizon // 2))
    seconds = SECONDS_PER_FEATURE * float(np.mean(choices)) * len(spec.strategy.features)
    strategy = replace(spec.strategy, search=plan, seconds_per_move=seconds)
    tried = replace(spec, typical_moves=typical, strategy=strategy)
    object.__setattr__(tried, "identity", spec.identity)  # Its code is the same, and is compiled.
    return tried


def _warn_of_edits(name: str) -> None:
    others = [_snapshots[other] for other in (_snapshots.keys() - {name}) & {*registry.names()}]
    if edited := _snapshots[name].changed(others):
        warn(
            f"{name} plays as it was registered, but {', '.join(edited)} has changed since. "
            "Run gemsim.register again to play the change."
        )
