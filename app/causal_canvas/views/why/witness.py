"""The two worlds of a recanting witness. They have the same tables of probabilities, so their units are listed."""

from __future__ import annotations

import htpy as h

from causal_canvas.views.context import Context

_UNITS = {"A": ((0, 0), (1, 1)), "B": ((0, 1), (1, 0))}
"""The witness's value untreated and treated, for each half of a world's units."""


def units(context: Context, witness: str) -> h.Node:
    vocabulary = context.document.vocabulary
    query, witness = context.study.query.with_names(vocabulary.labelled), vocabulary.label(witness)
    shows = query.outcomes[0] if query.mediators and not query.outcomes[1:] else "Agreement"
    headings = ("World", f"{witness}, untreated", f"{witness}, treated", shows)
    table = h.table(".shares.strata")[
        h.thead[h.tr[[h.th(scope="col")[heading] for heading in headings]]],
        h.tbody[
            [
                h.tr[h.th(scope="row")[world], [h.td[value] for value in (one, other, int(one == other))]]
                for world, halves in _UNITS.items()
                for one, other in halves
            ]
        ],
    ]
    key = f"Each row is half of a world’s units. {shows} is 1 where the two values of {witness} agree."
    return [table, h.p(".muted")[key]]
