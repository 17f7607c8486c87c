"""Checked access to a position or a stored file, with errors that say where the fault lies."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from gemsim.errors import GemsimError
from gemsim.support.checks import flag, whole
from gemsim.support.text import did_you_mean, shown

_ABSENT = object()


def impossible(reason: str) -> GemsimError:
    """The error for a position that cannot arise."""
    return GemsimError(f"Impossible position: {reason}.")


@lru_cache(maxsize=32)
def _places(names: tuple[str, ...]) -> dict[str, int]:
    return {name: names.index(name) for name in names}


class Entry:
    """A value somewhere in plain data, not yet trusted."""

    def __init__(self, value: Any, path: str = "", owner: str = "position") -> None:
        self.value = value
        self.path = path
        self.owner = owner

    def __str__(self) -> str:
        return f"The {self.owner}'s {self.path}" if self.path else f"A {self.owner}"

    def __contains__(self, key: str) -> bool:
        return key in self.mapping()

    def __getitem__(self, key: str) -> "Entry":
        entry = self.get(key, _ABSENT)
        if entry.value is _ABSENT:
            raise GemsimError(f"{self} must have the key {key!r}.")
        return entry

    def get(self, key: str, default: Any) -> "Entry":
        """The entry at `key`, or `default` if the key is absent."""
        path = f"{self.path}.{key}" if self.path else key
        return Entry(self.mapping().get(key, default), path, self.owner)

    def only(self, keys: Iterable[str]) -> "Entry":
        """This entry, checked to be a mapping with no key outside `keys`."""
        keys = list(keys)
        for key in self.mapping():
            if key not in keys:
                raise GemsimError(
                    f"{self} has the unknown key {shown(key)}.{did_you_mean(key, keys)} "
                    f"The keys are: {', '.join(keys)}."
                )
        return self

    def looked_up(self, codes: Mapping[Any, int], fewest: int, most: int) -> list[int] | None:
        """The codes of a list's items, if its length is right and each is written just as usual.

        This is the quick way to read a list. A subclass's bot has a position read for every move.
        """
        if isinstance(self.value, list) and fewest <= len(self.value) <= most:
            try:
                return [*map(codes.__getitem__, self.value)]
            except (KeyError, TypeError):
                pass
        return None

    def items(self, fewest: int, most: int) -> list["Entry"]:
        """The entries of a list whose length lies in a range."""
        if not isinstance(self.value, list | tuple):
            raise GemsimError(f"{self} must be a list, not {shown(self.value)}.")
        if not fewest <= len(self.value) <= most:
            allowed = f"{fewest} to {most}" if fewest < most else str(most)
            raise GemsimError(f"{self} must have {allowed} entries, not {len(self.value)}.")
        return [Entry(item, f"{self.path}[{at}]", self.owner) for at, item in enumerate(self.value)]

    def whole(self, low: int, high: int) -> int:
        """A whole number in a range."""
        if type(self.value) is int and low <= self.value <= high:
            return self.value
        return whole(str(self), self.value, low, high)

    def flag(self) -> bool:
        """True or false."""
        return flag(str(self), self.value)

    def index_in(self, names: Sequence[str]) -> int:
        """The place of this name among `names`, whatever its letter case."""
        if isinstance(self.value, str):
            if self.value in names:
                return names.index(self.value)
            folded = [name.casefold() for name in names]
            if (wanted := self.value.strip().casefold()) in folded:
                return folded.index(wanted)
        listed = ", ".join(names) if len(names) <= 12 else f"{names[0]}, {names[1]} … {names[-1]}"
        raise GemsimError(
            f"{self} cannot be {shown(self.value)}.{did_you_mean(self.value, names)} "
            f"Choose from: {listed}."
        )

    def indexes_in(self, names: Sequence[str], most: int) -> list[int]:
        """`index_in` for each entry of a list of at most `most` names."""
        if (found := self.looked_up(_places(tuple(names)), 0, most)) is not None:
            return found
        return [item.index_in(names) for item in self.items(0, most)]

    def text(self) -> str:
        """Any text."""
        if not isinstance(self.value, str):
            raise GemsimError(f"{self} must be text, not {shown(self.value)}.")
        return self.value

    def mapping(self) -> Mapping[str, Any]:
        """Any mapping."""
        if not isinstance(self.value, (dict, Mapping)):  # A dict is told far more quickly.
            raise GemsimError(f"{self} must be a mapping, not {shown(self.value)}.")
        return self.value
