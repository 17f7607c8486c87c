"""The documented chance stream in plain Python, so that the models deal the engine's cards."""

MASK = 2**64 - 1
GAMMA = 0x9E3779B97F4A7C15


def mix(z):
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
    z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
    return z ^ z >> 31


class Stream:
    def __init__(self, state):
        self.state = state

    @classmethod
    def of_deal(cls, seed):
        return cls(mix(mix(seed + GAMMA & MASK) + 3 * GAMMA & MASK))

    def draw(self):
        self.state = self.state + GAMMA & MASK
        return mix(self.state)

    def below(self, bound):
        while True:
            high, low = divmod((self.draw() >> 32) * bound, 2**32)
            if low >= 2**32 % bound:
                return high

    def shuffler(self, order):
        """A shuffle that first sorts by `order`, and leaves the next item first."""

        def shuffle(items):
            items.sort(key=order)
            for last in range(len(items) - 1, 0, -1):
                other = self.below(last + 1)
                items[last], items[other] = items[other], items[last]
            items.reverse()

        return shuffle
