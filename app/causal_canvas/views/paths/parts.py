"""Components that the parts of the Paths tab share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Self

import htpy as h
from msgspec import structs

from causal_canvas.views.chooser import chooser
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.html import act, button, remembered, variable_chips, working
from causal_canvas.views.state import DocumentChange, Following
from causal_core.diagram import Names
from causal_core.listing import End

FEW = 2
MOST = 300
SEARCH_SECONDS = 10


class Slots(Following, frozen=True):
    """Disjoint sets of nodes, each a field of a subclass, that the user fills by clicking.

    `slot` names the field that is being filled. A click can only set `name`, so `settled` carries it out.
    """

    shown: bool = False
    slot: str = ""
    name: str = ""

    def settled(self, choices: Mapping[str, Names]) -> Self:
        """With the last click applied, and each slot kept to its `choices`."""
        filled: dict[str, Names] = {}
        for slot, names in choices.items():
            chosen = set(getattr(self, slot)).difference(*filled.values())
            if self.name in choices.get(self.slot, ()):
                chosen = chosen ^ {self.name} if slot == self.slot else chosen - {self.name}
            filled[slot] = tuple(name for name in names if name in chosen)
        return structs.replace(self, name="", **filled)

    def following(self, change: DocumentChange) -> Self:
        def renamed(name: str) -> str:
            return change.renames.get(name, name)

        slots = {slot: names for slot, names in structs.asdict(self).items() if isinstance(names, tuple)}
        filled = {slot: tuple(map(renamed, names)) for slot, names in slots.items()}
        return structs.replace(self, name=renamed(self.name), **filled)


class Filling(ViewState, frozen=True):
    """The one slot that takes clicks on the canvas."""

    slot: str = ""


def slot_row(context: Context, state: Slots, slot: str, label: str, choices: Names, empty: str = "nothing") -> h.Node:
    chosen, editing = getattr(state, slot), state.slot == slot == context.state(Filling).slot
    action, opened = ("Done", "") if editing else ("Change" if chosen else "Choose", slot)
    named = {"aria-label": f"{action}: {label}", "aria-expanded": str(editing).lower()}
    closing = {"data-keys": "Escape"} if editing else {}
    vocabulary = context.document.vocabulary

    def several(names: Names) -> Slots:
        return structs.replace(state, **{slot: tuple(n for n in choices if (n in chosen) != (n in names))})

    return h.div(".slot", {"data-slot": slot})[
        h.span(".label")[label],
        variable_chips(chosen, vocabulary) if chosen else h.span(".muted")[empty],
        button(action, named, closing, act(structs.replace(state, slot=opened), Filling(opened)), kind="link"),
        editing and chooser("Which ones?", choices, chosen, state, vocabulary, lit=False, several=several),
    ]


@remembered
def disclosure(label: str, state: Slots) -> h.Element:
    """Unlike `<details>`, it lets the server skip the work while it is closed."""
    toggled = structs.replace(state, shown=not state.shown, slot="")
    return button(label, {"aria-expanded": str(state.shown).lower()}, act(toggled), kind="link disclosure")


def capped(count: int) -> int:
    return max(FEW, min(count, MOST))


def list_footer(
    count: int, end: End | None, things: str, showing: Callable[[int], ViewState], few: int = FEW
) -> h.Node:
    """Says whether a list of `count` is still growing or was cut, and lengthens or shortens it."""
    if end is None:
        return working(f"Looking for {'more ' * bool(count)}{things}…")
    more: h.Node = None
    if end.timed_out:
        more = h.span(".muted")[f"The search was cut short, so there may be {'more ' * bool(count)}{things}."]
    elif end.untried:
        more = not count and h.span(".muted")[f"No {things} were found."]
    elif not end.complete and count >= MOST:
        more = h.span(".muted")[f"The list is cut at {MOST} {things}. There are more."]
    elif not end.complete:
        more = _link_to(f"Show more {things}", showing(capped(count * 5)))
    fewer = count > few and _link_to("Show fewer", showing(few))
    return h.div(".row.spread")[more, fewer] if more or fewer else None


@remembered
def _link_to(label: str, state: ViewState) -> h.Node:
    return button(label, act(state), kind="link")
