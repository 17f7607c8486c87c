"""Telling the rows of a card sheet that only add up the others."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from gemsim.errors import warn
from gemsim.support.sheets.cells import DASHES, as_count, words_of
from gemsim.support.sheets.tables import Row, Table
from gemsim.support.text import shown

TOTAL_WORDS = set(
    words_of(
        "total totals subtotal subtotals sum summe zwischensumme gesamtsumme gesamt insgesamt "
        "ergebnis teilergebnis gesamtergebnis totaux somme totale subtotale somma suma soma totaal "
        "subtotaal eindtotaal totalt summa yhteensä razem celkem összesen toplam итого итог всего "
        "сумма разом всього 合計 小計 総計 合计 小计 总计 합계 소계"
    )
)
# What may stand beside such a word in a label. "Total Eclipse" is a card.
_FILLERS = set(
    words_of(
        "grand sub of all the in for number count cards deck copies "
        "karten sous général cartes general geral de cartas общий"
    )
)


def without_totals(table: Table, naming: Sequence[str]) -> list[Row]:
    """The rows but for totals and subtotals. Each draws a warning, as does a card that may be one.

    `naming` are the columns that say which card a row is.
    """
    rows, has_counts = table.rows, "count" in table.names
    counts = [as_count(row.cells.get("count", "")) if has_counts else 1 for row in rows]
    labels = dict(_labels(rows, naming))
    above = [0, *accumulate(0 if at in labels else count or 0 for at, count in enumerate(counts))]
    edges, totals, labelled_cards = [0, *labels, len(rows)], set(), 0
    for before, at, after in zip(edges, labels, edges[2:], strict=False):
        row, label = rows[at], labels[at]
        # A total stands below or above its group, or below or above all the cards.
        sums = {above[at] - above[before], above[after] - above[at]}
        sums |= {above[at] + labelled_cards, above[-1] + labelled_cards}
        figures = [counts[at]] if has_counts else map(as_count, row.cells.values())
        adds_up = not (sums - {0}).isdisjoint(figures)
        is_whole_card = counts[at] is not None and len(_names(row, naming)) == len(naming)
        if adds_up or (label and not is_whole_card):
            what = f"{shown(label)} is" if label else "it has no name, and is"
            warn(f"{row.place}: {what} taken for a total and not a card, so the row is left out.")
            totals.add(at)
        elif label:
            warn(
                f"{row.place}: {shown(label)} is taken for a card, since the row does not add up "
                "the others. Delete the row if it is a total."
            )
            labelled_cards += counts[at] or 0
    if not labels and len(rows) > 2 and counts[-1] == above[-2] > 0:
        _doubt_last(rows, naming)
    return [row for at, row in enumerate(rows) if at not in totals]


def _names(row: Row, naming: Sequence[str]) -> list[str]:
    return [row.cells[name] for name in naming if row.cells.get(name, "").strip(f"{DASHES} ")]


def _labels(rows: Sequence[Row], naming: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each row that may be a total, with its label such as "red Total", or "" if it has no name."""
    groups: set[tuple[str, ...]] = {()}
    for at, row in enumerate(rows):
        names = _names(row, naming)
        label = next((text for text in names or row.cells.values() if _is_label(text, groups)), "")
        if label or not names:
            yield at, label
        groups.update(tuple(words_of(text)) for text in row.cells.values())


def _is_label(text: str, groups: set[tuple[str, ...]]) -> bool:
    words = words_of(text)
    rest = tuple(word for word in words if word not in TOTAL_WORDS and word not in _FILLERS)
    return not TOTAL_WORDS.isdisjoint(words) and rest in groups


def _doubt_last(rows: Sequence[Row], naming: Sequence[str]) -> None:
    """A total under a label that is not known here shows only in its count and its new name."""
    *others, last = rows
    names = _names(last, naming)
    is_new = {name for row in others for name in _names(row, naming)}.isdisjoint(names)
    if is_new and (len(others) > 2 or len(names) < len(naming)):
        warn(
            f"{last.place}: {shown(names[0])} is taken for a card, but its count is the sum of "
            "all the others. Delete the row if it is a total."
        )
