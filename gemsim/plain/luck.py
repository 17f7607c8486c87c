"""A prototype's `rng`: the stream of the compiled games, behind the methods of `random.Random`."""

import random
from typing import Any

from gemsim.core.chance import MASK, STEP, mix_int

_HALF = 2**32


class Luck(random.Random):
    """SplitMix64. All its state is the one number `stream`, so it is copied and saved cheaply."""

    def __init__(self, stream: int) -> None:
        self.stream = stream

    def __reduce__(self) -> tuple[Any, ...]:
        return Luck, (self.stream,)

    def draw(self) -> int:
        """The next 64 bits."""
        self.stream = self.stream + STEP & MASK
        return mix_int(self.stream)

    def random(self) -> float:
        """A number from 0 up to 1."""
        return (self.draw() >> 11) / 2**53

    def getrandbits(self, k: int, /) -> int:
        """A whole number of `k` random bits."""
        words = -(-k // 64)
        return sum(self.draw() << 64 * at for at in range(words)) >> 64 * words - k

    def _randbelow(self, bound: int) -> int:
        """What `shuffle`, `choice` and `randint` draw with. It is Lemire's unbiased method."""
        if bound > _HALF:
            return self.getrandbits(bound.bit_length() + 64) % bound
        product = (self.draw() >> 32) * bound
        while product % _HALF < _HALF % bound:
            product = (self.draw() >> 32) * bound
        return product >> 32

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """As `normalvariate`, since the usual way keeps a second number for later."""
        return self.normalvariate(mu, sigma)

    def seed(self, *_arguments: Any, **_keywords: Any) -> None:
        """Refused, since every deal would be the same."""
        raise TypeError(
            "the game's rng is seeded for each deal. Pass seed= to new_game or simulate"
        )

    def getstate(self) -> tuple[int]:
        """The stream."""
        return (self.stream,)

    def setstate(self, state: tuple[Any, ...]) -> None:
        """Go back to what `getstate` gave."""
        (self.stream,) = state
