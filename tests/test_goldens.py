"""The paper's arithmetic and a variant's numbers are promised, so they are held to digests.

These were recorded when the backward pass of dense layers was still listed by hand.
"""

from hashlib import sha256

import pytest

from tests.networks import document, random_network
from tracer.classroom.variants import variant_of


def digest(seed):
    lesson = document(random_network(seed, dropout=seed % 2))
    lines = [(beat.line.text, beat.line.name) for beat in lesson.page(0) if beat.line]
    variant = variant_of(lesson, "Ada").lesson
    numbers = [(x.weights, x.biases) for x in variant.layers], [*map(vars, variant.examples)]
    return sha256(repr((lines, numbers)).encode()).hexdigest()[:8]


DIGESTS = """
d2d57e88 cad67e8d 1f3f56d4 5f92565a 1c62a205 9b3e8d63 63534772 9ee897bc 28b29e8f 74f603c9
241cfb37 a15f0f57 2ead89c6 9fe73c77 a3049c71 0eb5d0fe 25c65c6d d9dd3d8c 445c9c40 167a81a9
151ee92e 2615eaf6 ac9c7906 2b94ae9a 98be2117 bc3b9b08 5b7a0538 ad370eae bb1c6317 4f2b505d
""".split()


@pytest.mark.parametrize("seed", range(len(DIGESTS)))
def test_steps_and_variants_are_what_they_were(seed):
    assert digest(seed) == DIGESTS[seed]
