"""Plain-Python models of each game's rules, against which the compiled engine is checked.

They follow the rules pages, share no code with the engine and trust their input. Each of
``gems``, ``spider`` and ``pavilion`` offers:

``DEFAULTS``
    Every option's default.
``PRESETS``
    Each preset's changes from the defaults.
``Model.new(players, rules, shuffle)``
    A fresh game. ``rules`` lists changes from the defaults. A mapping may be partial, and
    ``figurine_points`` and ``star_bonus`` may be one number. ``cards`` is None or a list of
    "top/bottom" strings. A ``wild_order`` entry is a colour or None.

``shuffle(items)`` shuffles a list in place, after which index 0 is the next card or tile.
``new`` calls it once on the whole deck or bag. Pavilion calls it again on the tower's tiles
whenever one must be drawn from an empty bag and the tower is not empty.

A model has:

``legal_moves()``
    The moves in notation, without duplicates; empty when the game is over.
``play(text)``
    Makes a legal move.
``position()``
    A copy of the position, less its ``rules``.
``to_move``, ``outcome``
    The seat to move, None once the game is over; the outcome, None until then.
``scores``, ``round``
    A score per seat, and the round from 1. A Spider deal starts the next round.
``events``
    ``(seat, source, detail, points)`` for each change of score.
    Events worth 0 are left out, except ``figurine`` and ``star_bonus``. ``detail`` is the colour
    for ``figurine`` and ``discard``; the suit for ``run``; the star for ``placement``, ``pillar``,
    ``statue``, ``window`` and ``star_bonus``; the number as text for ``number_bonus``; else None.
"""
