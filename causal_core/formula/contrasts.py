"""Which two values of a formula an effect is the difference of, and what that effect is called.

With the answer written f(x, x*), and the treatment going from 0 to 1:

    on the treated     f(1, 1) − f(0, 1)      natural direct      f(1, 0) − f(0, 0)
    on the untreated   f(1, 0) − f(0, 0)      natural indirect    f(1, 1) − f(1, 0)

The two natural effects add up to the total effect, f(1, 1) − f(0, 0) (Pearl, 2001).
"""

from __future__ import annotations

from typing import TypeVar

from causal_core.data import Effect, Query, decline
from causal_core.formula.tree import starred
from causal_core.words import listed

_Entry = TypeVar("_Entry")

_ARMS: dict[Effect, tuple[tuple[int, int], tuple[int, int]]] = {
    "total": ((1, 1), (0, 0)),
    "controlled": ((1, 1), (0, 0)),
    "treated": ((1, 1), (0, 1)),
    "untreated": ((1, 0), (0, 0)),
    "direct": ((1, 0), (0, 0)),
    "indirect": ((1, 1), (1, 0)),
}
NAMES: dict[Effect, str] = {
    "total": "effect",
    "treated": "effect on the treated",
    "untreated": "effect on the untreated",
    "direct": "natural direct effect",
    "indirect": "natural indirect effect",
    "controlled": "controlled direct effect",
}
OPENINGS: dict[Effect, str] = {
    **{effect: f"{name} of" for effect, name in NAMES.items()},
    "treated": "effect, among the treated, of",
    "untreated": "effect, among the untreated, of",
}
"""The words before the treatments, and in `LEADS` those before the mediators."""
LEADS: dict[Effect, str] = {"direct": "not through", "indirect": "through", "controlled": "holding fixed"}


def arms(query: Query) -> tuple[dict[str, int], dict[str, int]]:
    """The levels of the treatments, plain and starred, in the two arms. Those that are held stay at 1."""
    held = query.held if query.effect == "controlled" else ()
    one, other = (
        dict.fromkeys(query.do, level) | dict.fromkeys(map(starred, query.do), baseline) | dict.fromkeys(held, 1)
        for level, baseline in _entry(_ARMS, query)
    )
    return one, other


def effect_in_words(query: Query) -> str:
    """Such as "natural indirect effect of X on Y through M"."""
    effect = query.effect
    words = f"{_entry(OPENINGS, query)} {listed(query.compared or query.do)} on {listed(query.outcomes)}"
    return f"{words} {LEADS[effect]} {listed(query.mediators or query.held)}" if effect in LEADS else words


def _entry(table: dict[Effect, _Entry], query: Query) -> _Entry:
    if query.effect not in table:
        decline(query.extensions)
    return table[query.effect]
