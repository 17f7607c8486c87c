"""The rules of pavilion. `docs/reference/pavilion.md` says the same in words."""

from gemsim.compiled.hooks import FollowUp
from gemsim.compiled.pool import Pool, conceal
from gemsim.compiled.records import Ints
from gemsim.compiled.sets import EMPTY, just, table_of
from gemsim.compiled.state import (
    Log,
    MoveList,
    award,
    award_always,
    next_seat,
    offer,
    offer_each,
    offer_if,
)
from gemsim.compiled.streams import shuffle
from gemsim.core.status import NOTHING, Outcome
from gemsim.games.pavilion.layout import (
    CENTRE,
    COLOUR_COUNT,
    FEATURE_KINDS,
    FEATURE_SIZE,
    FEATURES_BESIDE,
    FULL,
    RUN_LENGTH,
    SPACES,
    STAR_COUNT,
)
from gemsim.games.pavilion.payments import AFFORDABLE, CODES, ONTO_CENTRE, ONTO_STAR
from gemsim.games.pavilion.state import (
    MAX_PLACES,
    MIDDLE,
    Kind,
    Note,
    Phase,
    Rules,
    Source,
    State,
    decode,
    encode,
    factory_count,
    total,
    wild_colour,
)

TAKES = table_of(
    [
        encode(Kind.TAKE, colour, place, 0, 0)
        for place in range(MAX_PLACES)
        for colour in range(COLOUR_COUNT)
    ]
)


def setup(s: State, r: Rules, log: Log) -> None:
    """Fill the bag, draw the supply, and begin the first round."""
    s.tower[:COLOUR_COUNT] = r.tiles_per_colour
    refill_bag(s)
    top_up_supply(s, r)
    for seat in range(s.players):
        for star in range(STAR_COUNT):
            s.boards[seat, star][:] = NOTHING
        award(s, log, seat, r.start_score, Source.START, NOTHING)
    begin_round(s, r)


def refill_bag(s: State) -> None:
    """Shuffle the tower into the empty bag."""
    for colour in range(COLOUR_COUNT):
        s.bag[s.bag_size : s.bag_size + s.tower[colour]] = colour
        s.bag_size += s.tower[colour]
        s.tower[colour] = 0
    shuffle(s, s.bag[: s.bag_size])


def draw_into(s: State, group: Ints, wanted: int) -> int:
    """Draw tiles into a group, for as long as there are any. Returns how many were drawn."""
    for drawn in range(wanted):
        if s.bag_size == 0:
            refill_bag(s)
            if s.bag_size == 0:
                return drawn
        s.bag_size -= 1
        group[s.bag[s.bag_size]] += 1
    return wanted


def top_up_supply(s: State, r: Rules) -> None:
    """Bring the supply to its full size."""
    draw_into(s, s.supply, r.supply_size - total(s.supply))


def begin_round(s: State, r: Rules) -> None:
    """Fill the factories. A draft without tiles is skipped."""
    for factory in range(1, factory_count(s.players) + 1):
        s.on_offer += draw_into(s, s.offers[factory], r.tiles_per_factory)
    s.token = NOTHING
    s.passed[:] = False
    s.to_move = s.starter
    s.phase = Phase.DRAFT if s.on_offer > 0 else Phase.PLACE


def legal(s: State, r: Rules, moves: MoveList) -> None:
    """The moves of the current phase."""
    if s.phase == Phase.DRAFT:
        offer_takes(s, wild_colour(s, r), moves)
    elif s.phase == Phase.PLACE:
        offer_placements(s, wild_colour(s, r), moves)
        offer(moves, encode(Kind.PASS, 0, 0, 0, 0))
    elif s.phase == Phase.BONUS:
        offer_each_colour(Kind.BONUS, s.supply, moves)
    else:
        offer_each_colour(Kind.DISCARD, s.hands[s.to_move], moves)


def offer_takes(s: State, wild: int, moves: MoveList) -> None:
    """Any colour from any place, but wild only where nothing else lies."""
    takes = EMPTY
    for place in range(factory_count(s.players) + 1):
        colours = colours_in(s.offers[place])
        takes |= (
            colours if colours == just(wild) else colours & ~just(wild)
        ) << place * COLOUR_COUNT
    offer_each(moves, takes, TAKES)


def colours_in(group: Ints) -> int:
    """The set of colours that a group holds."""
    colours = EMPTY
    for colour in range(COLOUR_COUNT):
        colours += min(1, group[colour]) << colour
    return colours


def offer_placements(s: State, wild: int, moves: MoveList) -> None:
    """Each free space of a colour's star, and of the centre, with each way to pay for it."""
    seat = s.to_move
    hand, covered = s.hands[seat], s.covered[seat]
    onto_centre, wilds = ONTO_CENTRE[covered[CENTRE]], min(SPACES, hand[wild])
    for colour in range(COLOUR_COUNT):
        ways = ONTO_STAR[covered[colour]] | (EMPTY if s.in_centre[seat, colour] else onto_centre)
        ways &= AFFORDABLE[min(SPACES, hand[colour]), 0 if colour == wild else wilds]
        offer_each(moves, ways, CODES[colour])


def offer_each_colour(kind: int, group: Ints, moves: MoveList) -> None:
    """One move for each colour in a group."""
    for colour in range(COLOUR_COUNT):
        offer_if(moves, encode(kind, colour, 0, 0, 0), group[colour] > 0)


def apply(s: State, r: Rules, move: int, log: Log) -> None:
    """Play a move of any phase."""
    kind, colour, where, space, wilds = decode(move)
    if kind == Kind.TAKE:
        take(s, r, colour, where, log)
        return
    if kind == Kind.PLACE:
        place_tile(s, r, colour, where, space, wilds, log)
    elif kind == Kind.BONUS:
        pick_bonus(s, r, colour, log)
    elif kind == Kind.PASS:
        s.passed[s.to_move] = True
    else:
        discard(s, r, colour, log)

    if s.owed > 0:
        s.phase = Phase.BONUS
    elif s.passed[s.to_move] and total(s.hands[s.to_move]) > r.keep_tiles:
        s.phase = Phase.DISCARD
    else:
        end_placing_turn(s, r, log)


def note_tiles(log: Log, colour: int, tiles: int, wilds: int) -> None:
    """Log the tiles that a move gains or spends: `tiles` of `colour`, and `wilds` besides."""
    log.notes[Note.COLOUR] = colour
    log.notes[Note.TILES] = tiles
    log.notes[Note.WILDS] = wilds


def floored(s: State, r: Rules, seat: int, points: int) -> int:
    """What is really gained or lost, since no loss takes a score below the floor."""
    return max(points, r.score_floor - s.scores[seat])


def lose(s: State, r: Rules, log: Log, seat: int, points: int, source: int, detail: int) -> None:
    """Charge a penalty, down to the floor."""
    award(s, log, seat, floored(s, r, seat, -points), source, detail)


def take(s: State, r: Rules, colour: int, place: int, log: Log) -> None:
    """Draft all tiles of a colour and one wild. A factory's other tiles go to the middle."""
    seat, wild, offered = s.to_move, wild_colour(s, r), s.offers[place]
    tiles = 1 if colour == wild else offered[colour]
    wilds = 0 if colour == wild else min(1, offered[wild])
    move_tiles(offered, s.hands[seat], colour, tiles)
    move_tiles(offered, s.hands[seat], wild, wilds)
    s.on_offer -= tiles + wilds
    note_tiles(log, colour, tiles, wilds)
    if place != MIDDLE:
        for other in range(COLOUR_COUNT):
            move_tiles(offered, s.offers[MIDDLE], other, offered[other])
    elif s.token == NOTHING:
        s.token = seat
        penalty = (tiles + wilds) * r.first_player_penalty
        lose(s, r, log, seat, penalty, Source.FIRST_PLAYER, NOTHING)

    s.to_move = next_seat(s, seat)
    if s.on_offer == 0:
        if s.token != NOTHING:
            s.starter = s.token
        s.to_move = s.starter
        s.phase = Phase.PLACE


def move_tiles(source: Ints, target: Ints, colour: int, count: int) -> None:
    """Carry tiles of one colour from group to group."""
    source[colour] -= count
    target[colour] += count


def place_tile(
    s: State, r: Rules, colour: int, star: int, space: int, wilds: int, log: Log
) -> None:
    """Pay for a space, leave one tile on it, and score it and what it surrounds."""
    seat = s.to_move
    tiles = space + 1 - wilds
    move_tiles(s.hands[seat], s.tower, wild_colour(s, r), wilds)
    move_tiles(s.hands[seat], s.tower, colour, tiles - 1)
    s.hands[seat, colour] -= 1
    cover(s, seat, star, space, colour)
    note_tiles(log, colour, tiles, wilds)
    award(s, log, seat, RUN_LENGTH[s.covered[seat, star], space], Source.PLACEMENT, star)
    for feature in FEATURES_BESIDE[star, space]:
        if feature != NOTHING and s.surrounded[seat, feature] == FEATURE_SIZE[feature]:
            pay_reward(s, r, feature, log)


def cover(s: State, seat: int, star: int, space: int, colour: int) -> None:
    """Put a tile on a space."""
    s.boards[seat][star][space] = colour
    s.covered[seat][star] |= just(space)
    if star == CENTRE:
        s.in_centre[seat][colour] = True
    for feature in FEATURES_BESIDE[star, space]:
        if feature != NOTHING:
            s.surrounded[seat][feature] += 1


def pay_reward(s: State, r: Rules, feature: int, log: Log) -> None:
    """A surrounded feature pays points, or tiles up to as many as the supply holds."""
    star, kind = divmod(feature, FEATURE_KINDS)
    if r.tile_rewards:
        s.owed = min(s.owed + r.reward[kind], total(s.supply))
    else:
        award(s, log, s.to_move, r.reward[kind], Source.PILLAR + kind, star)


def pick_bonus(s: State, r: Rules, colour: int, log: Log) -> None:
    """Take one tile owed. The supply is topped up after the last."""
    move_tiles(s.supply, s.hands[s.to_move], colour, 1)
    note_tiles(log, colour, 1, 0)
    s.owed -= 1
    if s.owed == 0:
        top_up_supply(s, r)


def discard(s: State, r: Rules, colour: int, log: Log) -> None:
    """Give up one tile that cannot be kept."""
    move_tiles(s.hands[s.to_move], s.tower, colour, 1)
    note_tiles(log, colour, 1, 0)
    lose(s, r, log, s.to_move, r.discard_penalty, Source.DISCARD, colour)


def end_placing_turn(s: State, r: Rules, log: Log) -> None:
    """Go to the next player who has not passed, or else end the round."""
    s.phase = Phase.PLACE
    for _ in range(s.players):
        s.to_move = next_seat(s, s.to_move)
        if not s.passed[s.to_move]:
            return
    if s.round < r.rounds:
        s.round += 1
        begin_round(s, r)
    else:
        for seat in range(s.players):
            score_board(s, r, seat, log)
        s.outcome = Outcome.FINISHED


def score_board(s: State, r: Rules, seat: int, log: Log) -> None:
    """At the end: full stars, then full sets of a number, then the tiles still held."""
    numbers = FULL
    for star in range(STAR_COUNT):
        numbers &= s.covered[seat, star]
        if s.covered[seat, star] == FULL:
            bonus = floored(s, r, seat, r.star_bonus[star])
            award_always(s, log, seat, bonus, Source.STAR_BONUS, star)
    for space in range(SPACES):
        if numbers & just(space):
            bonus = floored(s, r, seat, r.number_bonus[space])
            award(s, log, seat, bonus, Source.NUMBER_BONUS, STAR_COUNT + space)
    lose(s, r, log, seat, total(s.hands[seat]) * r.discard_penalty, Source.LEFTOVER, NOTHING)


def hidden(s: State, seat: int, pool: Pool) -> None:
    """Nobody knows the order of the bag."""
    conceal(pool, s.bag[: s.bag_size])


def follow_up(s: State, r: Rules) -> int:
    """Bonus picks and discards are compulsory, and their colours do not change the score."""
    return FollowUp.NEUTRAL if s.phase >= Phase.BONUS else FollowUp.NONE
