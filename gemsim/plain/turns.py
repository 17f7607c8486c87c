"""The referee's part: starting a game, making moves in place, and deciding who has won."""

from collections.abc import Sequence
from typing import Any

from gemsim.plain.luck import Luck
from gemsim.plain.notation import Book, Offer
from gemsim.plain.prototype import (
    Prototype,
    counts_turns_in,
    referee_of,
    seat_rules_of,
    whole_points,
)
from gemsim.support.text import shown

_SOLITAIRE_ENDINGS = ("stuck", "resigned", "move_limit")


def set_up(game: Prototype) -> None:
    """Let the rules deal, and give the head start. All points so far become `start` events."""
    game.setup()
    referee = referee_of(game)
    if any(head_start := seat_rules_of(game).head_start):
        log_direct_changes(game)
        for seat in game.seats:
            if head_start[seat]:
                game.award(seat, head_start[seat], "start")
    if game.scores != referee.awarded:
        log_direct_changes(game)
    if referee.events:
        referee.events[:] = [(seat, points, "start", None) for seat, points, *_ in referee.events]
    if referee.winners is not None:
        raise ValueError("setup finished the game before any move")


def log_direct_changes(game: Prototype) -> None:
    """Award what the rules have put into `scores` themselves."""
    referee = referee_of(game)
    if len(game.scores) != game.players:
        raise ValueError(f"scores must be a list with one number a seat, not {shown(game.scores)}")
    game.scores = [whole_points(game.scores[seat]) for seat in game.seats]
    for seat, (now, before) in enumerate(zip(game.scores, referee.awarded, strict=True)):
        if now != before:
            referee.events.append((seat, now - before, "play", None))
    referee.awarded = game.scores[:]


def simultaneous_offers(game: Prototype, book: Book) -> dict[int, Offer]:
    """The moves of each seat that has any."""
    offers = {seat: offer for seat in game.seats if (offer := book.offer(game, seat))}
    if not offers:
        raise ValueError("no seat has a move, but the game is not over. Call finish() to end it")
    return offers


def no_move(seat: int) -> ValueError:
    """The error for a seat that is to move and cannot."""
    return ValueError(
        f"seat {seat} is to move and has no move, but the game is not over. Call finish() to end "
        "it, pass the turn on, or offer a move such as 'pass'"
    )


def resolve(game: Prototype, picks: dict[int, Any]) -> None:
    """Make the moves of a simultaneous choice. It is a round, unless the rules count their own."""
    referee, round_ = referee_of(game), game.round
    referee.waiting, referee.picks, referee.turn_ended_at = (), {}, referee.ply
    game.resolve(picks)
    if game.round == round_ and referee.winners is None and counts_turns_in(game):
        game.round, referee.turns = round_ + 1, 0


def settle(game: Prototype) -> None:
    """After the rules have made a move: log the scores, and end a game that is over."""
    referee = referee_of(game)
    if game.scores != referee.awarded:
        log_direct_changes(game)
    if referee.winners is None and referee.ply >= game.move_limit:
        referee.winners, referee.is_cut_short = (), True
    if referee.winners is not None:
        referee.winners = _winners(game)


def _winners(game: Prototype) -> tuple[int, ...]:
    referee = referee_of(game)
    named = referee.winners or ()
    if game.teams is None and referee.has_named_winners:
        return named
    sides = sides_of(game)
    if referee.has_named_winners:
        best = [side for side in sides if not set(side).isdisjoint(named)]
    elif referee.is_cut_short and len(sides) == 1:
        best = []
    else:
        totals = [sum(game.scores[seat] for seat in side) for side in sides]
        best = [side for side, total in zip(sides, totals, strict=True) if total == max(totals)]
        if seat_rules_of(game).later_seat_wins:
            best = [max(best, key=max)]
    return tuple(sorted(seat for side in best for seat in side))


def sides_of(game: Prototype) -> Sequence[Sequence[int]]:
    """The teams, or else each seat by itself."""
    teams = game.teams
    if teams is None:
        return [(seat,) for seat in game.seats]
    is_nested = all(hasattr(team, "__iter__") for team in teams)
    if not is_nested or sorted(seat for team in teams for seat in team) != list(game.seats):
        raise ValueError(
            f"teams must put each of the {game.players} seats in one team, as in "
            f"[(0, 2), (1, 3)], not {shown(teams)}"
        )
    return teams


def outcome_of(game: Prototype) -> str | None:
    """`won` if the rules let all win, `lost` if nobody wins, and otherwise `finished`."""
    referee = referee_of(game)
    if referee.winners is None:
        return None
    if referee.is_cut_short:
        return "move_limit"
    if not referee.winners:
        is_known = game.players == 1 and referee.reason in _SOLITAIRE_ENDINGS
        return referee.reason if is_known else "lost"
    is_shared = referee.has_named_winners or len(game.teams or game.seats) == 1
    return "won" if is_shared and len(referee.winners) == game.players else "finished"


def mover_of(game: Prototype) -> int:
    """The seat that is asked next. In a simultaneous move, seats are asked one after another."""
    referee = referee_of(game)
    return referee.waiting[0] if referee.waiting else referee.to_move


def open_choice(game: Prototype, book: Book) -> None:
    """If the next move is simultaneous, note who takes part in it."""
    referee = referee_of(game)
    if referee.winners is None and game.simultaneous:
        referee.waiting = tuple(simultaneous_offers(game, book))


def offer_to_mover(game: Prototype, book: Book) -> Offer:
    """The legal moves, and none once the game is over."""
    if referee_of(game).winners is not None:
        return {}
    seat = mover_of(game)
    if not (offer := book.offer(game, seat)):
        raise no_move(seat)
    return offer


def advance(game: Prototype, book: Book, move: Any) -> None:
    """Make the mover's move, or note their part in a simultaneous one."""
    referee = referee_of(game)
    referee.ply += 1
    if not referee.waiting:
        game.play(referee.to_move, move)
    else:
        referee.picks[referee.waiting[0]] = move
        referee.waiting = referee.waiting[1:]
        if referee.waiting:
            return
        resolve(game, referee.picks)
    settle(game)
    open_choice(game, book)


def finish_choice(game: Prototype, book: Book, luck: Luck) -> None:
    """Let the seats that have yet to choose in a simultaneous move choose at random."""
    referee = referee_of(game)
    while referee.waiting and referee.picks:
        moves = list(book.offer(game, referee.waiting[0]).values())
        if moves:
            advance(game, book, luck.choice(moves))
        elif len(referee.waiting) > 1:  # In a guess at the hidden cards, a seat may have no move.
            referee.waiting = referee.waiting[1:]
        else:
            resolve(game, referee.picks)
            settle(game)
            open_choice(game, book)


def value_in(game: Prototype, book: Book, text: str) -> Any:
    """The mover's legal move that has this text, made of this very game's objects."""
    if (value := book.fixed_value(text)) is not None:
        return value
    offer = offer_to_mover(game, book)
    if text not in offer:
        raise ValueError(
            f"the move {text!r} is legal or not by how the hidden cards lie. A seat's moves must "
            "follow from what it can see"
        )
    return offer[text]
