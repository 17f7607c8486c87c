"""Random options for each game, out to the limits, as (players, rules)."""

from hypothesis import strategies as st

GEMS = ["red", "orange", "yellow", "green", "blue", "purple", "white", "black"]
TILES = ["orange", "red", "blue", "yellow", "green", "purple"]
OWN_GEMS = ["red", "white", "dark red", "left", "Рубин", "翡翠", "sky-blue", "take 2"]

points = st.integers(-6, 12) | st.sampled_from([0, -10_000, 10_000])
rewards = st.integers(0, 6) | st.just(10_000)


SEAT_RULES = {
    "head_start": st.lists(points, max_size=9),
    "tie_break": st.sampled_from(["shared", "later_seat"]),
}


def some_of(**options):
    return st.fixed_dictionaries({}, optional=options)


@st.composite
def gems(draw):
    players = draw(st.integers(2, 6))
    if draw(st.booleans()):
        colours = draw(st.integers(2, 8))
        copies = draw(st.integers(-(-3 * players // colours**2), 256 // colours**2))
        rules, names = {"colours": colours, "copies": copies}, GEMS[:colours]
    else:
        gem = st.sampled_from(draw(st.lists(st.sampled_from(OWN_GEMS), min_size=1, unique=True)))
        cards = draw(st.lists(st.tuples(gem, gem), min_size=3 * players, max_size=90))
        rules = {"cards": ["/".join(card) for card in cards]}
        names = sorted({gem for card in cards for gem in card})
    return players, rules | draw(
        some_of(
            card_points=points,
            figurine_points=points | st.dictionaries(st.sampled_from(names), points),
            next_starter=st.sampled_from(["last", "same", "next"]),
            market_extra=st.integers(0, 3),
            joker=st.sampled_from(names),
            chain_points=points,
            figurine_goes_to=st.sampled_from(["first", "latest"]),
            **SEAT_RULES,
        )
    )


@st.composite
def spider(draw):
    return 1, draw(
        some_of(
            suits=st.sampled_from([1, 1, 2, 4]),
            dealt=st.sampled_from(range(14, 95, 10)),
            empty_column=st.sampled_from(["any", "king"]),
            deal_onto_empty=st.booleans(),
            start_points=points,
            reveal_points=points,
            run_points=points,
            move_points=points,
            max_moves=st.integers(1, 300),
        )
    )


@st.composite
def pavilion(draw):
    floor = draw(st.integers(-20, 5))
    return draw(st.integers(2, 4)), {
        "score_floor": floor,
        "start_score": floor + draw(st.integers(0, 10)),
    } | draw(
        some_of(
            wild_order=st.lists(st.sampled_from([*TILES, None]), min_size=1, max_size=12),
            surround_reward=st.sampled_from(["tiles", "points"]),
            pillar=rewards,
            statue=rewards,
            window=rewards,
            star_bonus=points | st.dictionaries(st.sampled_from([*TILES, "centre"]), points),
            number_bonus=st.lists(points, min_size=6, max_size=6),
            first_player_penalty=points,
            keep_tiles=st.integers(0, 30),
            discard_penalty=rewards,
            tiles_per_colour=st.integers(1, 60),
            tiles_per_factory=st.integers(1, 8),
            supply_size=st.integers(0, 20),
            **SEAT_RULES,
        )
    )


SETTINGS = {"gems": gems(), "spider": spider(), "pavilion": pavilion()}
