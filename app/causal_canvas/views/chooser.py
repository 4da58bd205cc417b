"""Choosing variables, from a list or by clicking them on the canvas."""

from __future__ import annotations

from collections.abc import Callable, Collection

import htpy as h
import msgspec
from msgspec import structs

from causal_canvas.edits import Edit
from causal_canvas.edits.groups import ForEach
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.html import Action, act, listed, pick, spot, toggle
from causal_canvas.views.state import ViewState
from causal_core.diagram import Names
from causal_core.vocabulary import Vocabulary

_MOST_UNFILTERED = 15


def chooser(
    prompt: str,
    names: Names,
    chosen: Collection[str],
    toggling: Edit | ViewState,
    vocabulary: Vocabulary,
    *,
    lit: bool = True,
    several: Callable[[Names], Action] | None = None,
) -> h.Node:
    """`toggling` is sent with a variable as its `name`. If `lit`, the chosen ones stand out on the canvas.

    A group's chip chooses all its members, or else none. Where `toggling` is no edit, `several` toggles them.
    """

    def whole(group: str, members: Names) -> h.Node:
        offered = tuple(name for name in members if name in names)
        lacking = tuple(name for name in offered if name not in chosen)
        toggled = lacking or offered
        action = several(toggled) if several else ForEach(msgspec.to_builtins(toggling), toggled)
        pressed = "false" if lacking == offered else "mixed" if lacking else "true"
        state = {
            "type": "button",
            "aria-pressed": pressed,
            "data-group": group,
            "title": listed(vocabulary.labelled(offered)),
        }
        return bool(offered) and h.button(".chip", state, act(action))[h.bdi[group]]

    labels = vocabulary.label_of
    marks = Spotlight(tuple(name for name in names if name in chosen), caption=f"{prompt} Click variables.")
    return h.div(".chooser", pick(toggling, "name"), spot(marks, pinned=True) if lit else {})[
        h.p(".muted")[prompt, " Click here or on the canvas." if names else " Draw some variables first."],
        len(names) > _MOST_UNFILTERED
        and h.input(
            {"aria-label": "Find a variable", "placeholder": "Find a variable", "data-filter": True}, type="search"
        ),
        h.div(".chips", {"role": "group", "aria-label": prompt})[
            [whole(*group) for group in vocabulary.groups],
            [
                toggle(h.bdi[labels.get(name, name)], name in chosen, structs.replace(toggling, name=name), kind="chip")
                for name in names
            ],
        ],
    ]
