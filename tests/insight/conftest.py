import random

import pytest

WORDS = [a + b + "k" for a in ("ba", "do", "fi", "gu", "lo", "mu") for b in "lmnprstvxz"]
"""Made-up words that are their own stems."""


@pytest.fixture
def random_texts():
    """Texts of very different lengths, whose words follow Zipf's law."""

    def make(seed, count, words=WORDS):
        rng = random.Random(seed)
        weights = [1 / rank for rank in range(1, len(words) + 1)]
        sizes = (round(5 * 60 ** rng.random()) for _ in range(count))
        texts = (" ".join(rng.choices(words, weights, k=size)) for size in sizes)
        return {f"{number}.txt": text for number, text in enumerate(texts, 100)}

    make.words = WORDS
    return make
