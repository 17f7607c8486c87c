"""Playing a batch of a prototype, in place and without a copy, as the rules alone would."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemsim.bots.base import BuiltInBot
from gemsim.bots.lineup import describe_illegal
from gemsim.bots.plain import Policy
from gemsim.bots.python import describe_failure
from gemsim.bots.uniform import Random
from gemsim.core.chance import MASK, Purpose, derive
from gemsim.core.events import EventColumn, MoveColumn
from gemsim.core.moves import Move
from gemsim.core.status import NOTHING, OUTCOMES
from gemsim.errors import GemsimError, RulesError
from gemsim.plain import turns
from gemsim.plain.hiding import hidden_from
from gemsim.plain.luck import Luck
from gemsim.plain.mistakes import rules_error, where_it_was
from gemsim.plain.notation import Offer
from gemsim.plain.prototype import Prototype, blank_game, referee_of
from gemsim.plain.ruleset import PlainRuleset
from gemsim.play.view import View
from gemsim.runs.job import Job
from gemsim.runs.played import BotFailure, OffScript, Played, seat_python_bots
from gemsim.runs.schedule import Games
from gemsim.runs.start import SOURCE
from gemsim.support.halt import Halt, Halted

MAX_SOURCES = 500
# The random bot's stream is Knuth's linear congruential one, which takes one step of Python.
_MULTIPLIER, _INCREMENT = 6364136223846793005, 1442695040888963407
# The numbers that are logged of a move. `EVENTS` counts all events of the batch so far.
ROUND, SEAT, CODE, CHOICES, BEFORE, AFTER, EVENTS, WIDTH = range(8)

Chooser = Callable[[Prototype, int, Offer], str]
Seating = Sequence[Chooser | None]  # None is the random bot.


def play(job: Job, games: Games, halt: Halt) -> Played:
    """Play some games with the job's bots."""
    batch = _Batch(job, games)
    with halt.watching(batch.halt):
        return batch.played(batch.seat_bots if not batch.openings else batch.seat_with_opening)


def follow(job: Job, games: Games, texts: Sequence[str], script: NDArray[Any]) -> Played:
    """Play some games by their logged moves."""
    moves: Iterator[str] = map(texts.__getitem__, script.tolist())

    def next_move(at: int, _game: Prototype, _seat: int, offer: Offer) -> str:
        if (text := next(moves, "")) not in offer:
            raise OffScript(int(games.game_id[at]))
        return text

    return _Batch(job, games).played(lambda at: [partial(next_move, at)] * job.players)


class _Batch:
    """Some games to play, and the log of those that have been."""

    def __init__(self, job: Job, games: Games) -> None:
        assert isinstance(job.ruleset, PlainRuleset)
        self._job, self._games, self._ruleset = job, games, job.ruleset
        self._start: Any = None if job.start is None else job.start.state(job.ruleset)
        self._viewer = None if job.start is None else job.start.viewer
        self.openings = () if job.start is None else job.start.openings
        self._first_ply = 0 if self._start is None else referee_of(self._start).ply
        self._is_halted = False
        self._rows: list[int] = []
        self._first_row = 0  # Of the game that is being played.
        self._events: list[tuple[int, int, str, str | None]] = []
        self._codes: dict[str, int] = {}
        self._moves: list[Move] = []
        self._is_all_random = all(type(bot) is Random for bot in job.lineup.bots)

    def halt(self) -> None:
        """From another thread, give up at the next game or the next bot's move."""
        self._is_halted = True

    def seat_bots(self, at: int) -> Seating:
        """The bots of one game, each with its own luck."""
        job, games = self._job, self._games
        if self._is_all_random:
            return [None] * job.players
        seating: list[Chooser | None] = []
        python_bots = seat_python_bots(job, games, at)
        for seat, index in enumerate(games.bots[at].tolist()):
            bot, luck = job.lineup.bots[index], Luck(int(games.streams[at, seat]))
            if isinstance(bot, Random):
                seating.append(None)
            elif isinstance(bot, BuiltInBot):
                seating.append(
                    partial(self._ask_built_in, bot.policy(self._ruleset, job.players), luck)
                )
            else:
                seating.append(partial(self._ask_python, at, python_bots[seat], luck))
        return seating

    def seat_with_opening(self, at: int) -> Seating:
        """The same, where one seat's first move is given."""
        bots, game_id = self.seat_bots(at), int(self._games.game_id[at])
        text = self.openings[game_id % len(self.openings)]

        def open_with(_game: Prototype, seat: int, offer: Offer) -> str:
            seating[seat] = bots[seat]
            if text not in offer:
                raise ValueError(f"the move {text!r} is legal or not by how the hidden cards lie")
            return text

        assert self._job.start is not None
        seating = list(bots)
        seating[self._job.start.opener] = open_with
        return seating

    def _seen(self, game: Prototype, seat: int, luck: Luck) -> Prototype:
        if self._is_halted:
            raise Halted
        return hidden_from(game, seat, self._ruleset.book, guess=False, luck=luck.draw())

    def _ask_built_in(
        self, policy: Policy, luck: Luck, game: Prototype, seat: int, offer: Offer
    ) -> str:
        if len(offer) == 1:
            return next(iter(offer))
        moves = [*map(self._ruleset.book.move, offer, offer.values())]
        return str(policy(self._seen(game, seat, luck), seat, moves, luck))

    def _ask_python(
        self, at: int, seated: Any, luck: Luck, game: Prototype, seat: int, offer: Offer
    ) -> str:
        ruleset, seen = self._ruleset, self._seen(game, seat, luck)
        legal, (bot, rng) = [*map(ruleset.book.move, offer, offer.values())], seated
        try:
            answer = bot(View(ruleset, seen, seat, legal), rng)
        except RulesError:
            raise
        except (Exception, SystemExit) as error:
            raise self._failure(at, seat, describe_failure(error)) from error
        try:
            return str(ruleset.find(answer, legal, seen))
        except GemsimError as error:
            raise self._failure(at, seat, describe_illegal(error)) from None

    def _history(self) -> list[str]:
        return [str(self._moves[code]) for code in self._rows[self._first_row + CODE :: WIDTH]]

    def _failure(self, at: int, seat: int, fault: str) -> BotFailure:
        name = self._job.lineup.names[self._games.bots[at, seat]]
        return BotFailure(name, fault, int(self._games.game_id[at]), self._history())

    def played(self, seating_of: Callable[[int], Seating]) -> Played:
        """Play every game."""
        games, kind = self._games, self._ruleset.class_for(self._job.players)
        chances, streams = derive(games.deal_seed, Purpose.CHANCE).tolist(), games.streams.tolist()
        results = []
        for at, seed in enumerate(games.deal_seed.tolist()):
            if self._is_halted:
                raise Halted
            self._first_row = len(self._rows)
            try:
                if self._start is None:
                    turns.set_up(game := blank_game(kind, chances[at], seed))
                else:
                    game = self._redealt(seed)
                referee = referee_of(game)
                self._events += referee.events
                referee.events, set_up = self._events, len(self._events)
                self._play(game, seating_of(at), streams[at])
            except (BotFailure, OffScript, Halted):
                raise
            except (Exception, SystemExit) as error:
                raise self._mistake(error, at) from error
            outcome = OUTCOMES.index(str(turns.outcome_of(game)))
            length = referee.ply - self._first_ply
            results.append((game.scores, referee.winners, referee.reason, outcome, length, set_up))
        return self._tables(*zip(*results, strict=True))

    def _redealt(self, seed: int) -> Prototype:
        game = self._ruleset.redeal(self._start, seed, self._viewer)
        referee_of(game).events = [(at, game.scores[at], SOURCE, None) for at in game.seats]
        return game

    def _mistake(self, error: BaseException, at: int) -> RulesError:
        games, players = self._games, self._job.players
        seed = int(games.deal_seed[at]) if self._start is None else None
        where = where_it_was(players, seed, self._history())
        where += f" That is game {games.game_id[at]} of the run."
        if not self._is_all_random:
            where += " A bot may have been looking ahead from there."
        cause = error.__cause__ if isinstance(error, RulesError) and error.__cause__ else error
        return rules_error(self._ruleset.spec.name, cause, where)

    def _play(self, game: Prototype, seating: Seating, streams: list[int]) -> None:
        # This runs once a move, so all that it needs is looked up beforehand.
        referee, offer_to, limit = referee_of(game), self._ruleset.book.offer, game.move_limit
        rows, events, codes = self._rows, self._events, self._codes
        offers: dict[int, Offer] = {}
        while referee.winners is None:
            if not offers and game.simultaneous:
                offers = turns.simultaneous_offers(game, self._ruleset.book)
                referee.waiting = tuple(offers)
            if offers:
                offer = offers.pop(seat := referee.waiting[0])
            elif not (offer := offer_to(game, seat := referee.to_move)):
                raise turns.no_move(seat)
            if (chooser := seating[seat]) is None:
                streams[seat] = bits = streams[seat] * _MULTIPLIER + _INCREMENT & MASK
                text = list(offer)[bits * len(offer) >> 64]
            else:
                text = chooser(game, seat, offer)
            if text not in codes:
                codes[text] = len(codes)
                self._moves.append(self._ruleset.book.move(text, offer[text]))
            rows += game.round, seat, codes[text], len(offer), game.scores[seat], 0, len(events)
            referee.ply += 1
            if referee.waiting:
                self._pick(game, seat, offer[text])
                continue
            game.play(seat, offer[text])
            if (
                game.scores != referee.awarded
                or referee.winners is not None
                or referee.ply >= limit
            ):
                turns.settle(game)
            rows[AFTER - WIDTH], rows[EVENTS - WIDTH] = game.scores[seat], len(events)

    def _pick(self, game: Prototype, seat: int, move: Any) -> None:
        """Note a seat's part in a simultaneous move. Each part is logged with what all bring it."""
        referee, rows = referee_of(game), self._rows
        referee.picks[seat], referee.waiting = move, referee.waiting[1:]
        if not referee.waiting:
            first = len(rows) - WIDTH * len(referee.picks)
            turns.resolve(game, referee.picks)
            turns.settle(game)
            rows[first + AFTER :: WIDTH] = [game.scores[at] for at in rows[first + SEAT :: WIDTH]]
            rows[EVENTS - WIDTH] = len(self._events)

    def _tables(
        self,
        scores: Sequence[list[int]],
        winners: Sequence[tuple[int, ...]],
        endings: Sequence[str | None],
        outcomes: Sequence[int],
        plies: Sequence[int],
        set_ups: Sequence[int],
    ) -> Played:
        games, players, lengths = self._games, self._job.players, np.array(plies)
        rows = np.fromiter(self._rows, np.int64, len(self._rows)).reshape(-1, WIDTH).T
        if np.abs(rows[[BEFORE, AFTER]]).max() >= 2**31:
            raise RulesError(f"In the game {self._ruleset.spec.name}, a score passes 2**31.")
        place, starts = np.repeat(np.arange(len(lengths)), lengths), np.cumsum(lengths) - lengths
        moves = np.empty((MoveColumn.NOTES, len(place)), np.int32)
        moves[MoveColumn.GAME_ID] = games.game_id[place]
        moves[MoveColumn.PLY] = np.arange(len(place)) - starts[place] + self._first_ply
        moves[[MoveColumn.ROUND, MoveColumn.SEAT, MoveColumn.CODE]] = rows[[ROUND, SEAT, CODE]]
        moves[[MoveColumn.CHOICES, MoveColumn.SCORE]] = rows[[CHOICES, AFTER]]
        moves[MoveColumn.POINTS] = rows[AFTER] - rows[BEFORE]

        # An event belongs to the first move that ends after it, or to that game's set-up.
        numbers = np.arange(len(self._events))
        row = np.searchsorted(rows[EVENTS], numbers, "right")
        in_play = numbers >= np.array(set_ups)[place[row]]
        events, sources, details = self._coded_events()
        events[EventColumn.GAME_ID] = moves[MoveColumn.GAME_ID, row]
        events[EventColumn.PLY] = np.where(in_play, moves[MoveColumn.PLY, row], -1)
        events[EventColumn.ROUND] = np.where(in_play, moves[MoveColumn.ROUND, row], 0)
        seat, source, gains = events[[EventColumn.SEAT, EventColumn.SOURCE, EventColumn.POINTS]]
        points = np.zeros((len(sources), len(lengths), players), np.int64)
        np.add.at(points, (source, place[row], seat), gains)
        is_feat = np.isin(source, [sources.index(name) for name in self._ruleset.feats])

        shares = {
            won: [(at in won) / max(1, len(won)) for at in range(players)] for won in {*winners}
        }
        return Played(
            games=games,
            lengths=lengths,
            outcomes=np.array(outcomes),
            endings=endings,
            scores=np.array(scores),
            win_shares=np.array([shares[won] for won in winners]),
            merits=np.array(scores, float),
            points=dict(zip(sources, points, strict=True)),
            moves=moves,
            move_of=self._moves.__getitem__,
            notes={},
            events=events[:, (gains != 0) | is_feat],
            details=details,
        )

    def _coded_events(self) -> tuple[NDArray[np.int32], list[str], list[str]]:
        """The events' own columns, and the names that their sources and details stand for."""
        seats, points, sources, details = (
            zip(*self._events, strict=True) if self._events else [()] * 4
        )
        known = self._ruleset.sources
        source_names = [*known, *sorted(set(sources).difference(known))]
        if len(source_names) > MAX_SOURCES:
            raise RulesError(
                f"In the game {self._ruleset.spec.name}, points come from more than {MAX_SOURCES} "
                "sources. Name the kind of points as the source, and the card as the detail."
            )
        detail_names = sorted(set(details) - {None})
        events = np.empty((len(EventColumn), len(seats)), np.int32)
        events[EventColumn.SEAT], events[EventColumn.POINTS] = seats, points
        for column, values, names in (
            (EventColumn.SOURCE, sources, source_names),
            (EventColumn.DETAIL, details, detail_names),
        ):
            places = {None: NOTHING} | {name: at for at, name in enumerate(names)}
            events[column] = [*map(places.__getitem__, values)]
        return events, source_names, detail_names
