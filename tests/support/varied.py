"""Random studies of every shape that the solver must handle."""

from dataclasses import replace
from random import Random

from msgspec import structs

from tests.support.studies import random_document


def varied_studies(seed, count, sizes=(3, 4, 5, 6)):
    """Sparse and dense, with small extra datasets, some switched off, and now and then none at all."""
    rng = Random(seed)
    for _ in range(count):
        size = rng.choice(sizes)
        density = min(1, 5 / size)
        arrows, arcs = rng.choice([0.3, 0.5, 0.7]) * density, rng.choice([0, 0.1, 0.25]) * density**2
        study = random_document(rng, size, arrows=arrows, arcs=arcs, plain=rng.random() < 0.1).study
        data = list(study.data)
        for _ in range(rng.choice([0, 0, 1, 3])):
            like = rng.choice(data)
            free = [name for name in study.diagram.observed if name not in like.do + like.given]
            measured = tuple(name for name in free if rng.random() < 0.6)
            data.append(structs.replace(like, measured=measured, selected=like.selected[: rng.randint(0, 2)]))
        data = [structs.replace(dataset, enabled=rng.random() > 0.05) for dataset in data]
        yield replace(study, data=tuple(data) if rng.random() > 0.01 else ())
