"""Finding the parts of a stored run that must be played again."""

import numpy as np

from gemsim.files import reporting
from gemsim.notebook import tell
from gemsim.runs.store import CURE, PartError, Store


def _check(store: Store, part: range) -> None:
    """Every checksum must hold, and the four tables must tell of the same games."""
    tables = {name: store.read(name, part) for name in store.tables}

    def column(table: str, name: str) -> np.ndarray:
        if name not in tables[table].column_names:
            raise PartError(f"The run's part {store.file(table, part)} has no column {name}.")
        return np.asarray(tables[table][name].to_numpy())

    def by_game(table: str, weights: str | None = None) -> np.ndarray:
        places = (column(table, "game_id") - part.start).clip(0, len(part))
        return np.bincount(places, column(table, weights) if weights else None, len(part))

    pairs = {"games": (column("games", "deal_seed"), store.schedule.games(part).deal_seed)}
    if "moves" in tables:
        pairs["moves"] = by_game("moves"), column("games", "moves")
        pairs["events"] = by_game("events", "points"), by_game("seats", "score")
    for table, (found, expected) in pairs.items():
        if not np.array_equal(found, expected):
            raise PartError(f"The run's part {store.file(table, part)} does not fit the others.")


def drop_faulty_parts(store: Store) -> None:
    """Mark each part with a missing or damaged file as unfinished, and say which."""
    for part in store.finished():
        try:
            _check(store, part)
        except PartError as error:
            tell(f"{str(error).removesuffix(CURE).strip()} Its games are played again.")
            with reporting(f"repair {store.folder}"):
                store.file("games", part).unlink()
