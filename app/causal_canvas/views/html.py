"""Attributes that make HTML act, which `static/shell/actions.js` reads, and the smallest shared components."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, Literal, ParamSpec, TypeAlias, cast

import htpy as h
import msgspec
from markupsafe import Markup
from msgspec import structs

from causal_canvas.direction import in_order
from causal_canvas.edits import Edit
from causal_canvas.requests import Request
from causal_canvas.requests.formats import CopyText, Export
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.drafts import Draft
from causal_canvas.views.state import ViewState
from causal_core.vocabulary import Vocabulary
from causal_core.words import listed as listed

Command: TypeAlias = Literal[
    "new", "open", "undo", "redo", "theme", "copy_link", "save", "close", "choose_rows", "forget_rows"
]
"""What the page does without the server."""
Action: TypeAlias = Edit | Request | ViewState | Command
Attributes: TypeAlias = Mapping[str, str | int | bool | None]

_Arguments = ParamSpec("_Arguments")

# Writing a tag's attributes is the dear part of it, so the commonest tags are made once.
_SECTION, _WORKING = h.section(".section"), h.p(".working")


def remembered(part: Callable[_Arguments, h.Node]) -> Callable[_Arguments, Markup]:
    """Keeps the HTML of a part whose arguments are hashable. Most of a page is the same from one edit to the next."""

    @lru_cache(maxsize=512)
    def drawn(*arguments: Any, **options: Any) -> Markup:
        return Markup(h.fragment[part(*arguments, **options)])

    return cast("Callable[_Arguments, Markup]", drawn)


def act(*actions: Action) -> Attributes:
    """A click sends each edit or request, and sets each view state."""
    return {"data-act": _json([_for_the_page(action) for action in actions]), "data-copies": any(map(_copies, actions))}


def offline(command: Command) -> Attributes:
    """What a click does instead while the server can't be reached."""
    return {"data-offline": command}


def bind(actions: Action | list[Action], field: str, *, live: bool = False) -> Attributes:
    """A change of the input does each action with its value as `field`.

    Text is sent as it is typed. A number or a slider is sent once it is complete, or with `live` at each step.
    """
    described = [_for_the_page(action) for action in (actions if isinstance(actions, list) else [actions])]
    return {"data-bind": _json({"actions": described, "field": field, "live": live})}


def pick(action: Edit | ViewState, field: str) -> Attributes:
    """While the element is on the page, a click on a node does `action` with the node's name as `field`."""
    return {"data-pick": _json({"actions": [_for_the_page(action)], "field": field})}


def spot(spotlight: Spotlight, *, pinned: bool = False) -> Attributes:
    """Lights the canvas while the element is pointed at or focused, or if `pinned`, while it is on the page."""
    shown = structs.replace(spotlight, caption=in_order(spotlight.caption))
    return {"data-pinned" if pinned else "data-spot": _json(shown)}


def _for_the_page(action: Action) -> dict[str, Any]:
    match action:
        case Edit():
            return {"type": "edit", "fields": action}
        case Request():
            return {"type": "request", "fields": action}
        case Draft():
            return {"type": "view", "name": type(action).__name__, "fields": action, "draft": True}
        case ViewState():
            return {"type": "view", "name": type(action).__name__, "fields": action}
        case _:
            return {"type": "command", "name": action}


def _copies(action: Action) -> bool:
    return action == "copy_link" or isinstance(action, CopyText) or (isinstance(action, Export) and action.copy)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def button(label: h.Node, *attributes: Attributes, kind: str = "") -> h.Element:
    """`kind` holds further classes: primary, quiet or link."""
    return h.button({"type": "button", "class": f"button {kind}".strip()}, *attributes)[label]


def section(title: h.Node, *children: h.Node) -> h.Element:
    return _SECTION[h.h2[title], *children]


def chips(names: Iterable[str]) -> h.Element:
    return h.span(".chips")[[h.span(".chip", dir="auto")[name] for name in names]]


def variable_chips(names: Iterable[str], vocabulary: Vocabulary) -> h.Element:
    """With a group's name where all its members are there, and with labels."""

    def about(name: str) -> Attributes:
        members = vocabulary.labelled(vocabulary.members_of.get(name, ()))
        return {"data-group": name, "title": listed(members)} if members else {}

    return h.span(".chips")[
        [h.span(".chip", about(name), dir="auto")[vocabulary.label(name)] for name in vocabulary.shortened(names)]
    ]


def working(text: str = "Working…") -> h.Element:
    return _WORKING[text]


def dataset_colour(index: int) -> Attributes:
    """Sets the CSS variable `--dataset`."""
    return {"style": f"--dataset: var(--dataset-{index % 8})"}


def toggle(label: h.Node, pressed: bool, *actions: Action, kind: str = "") -> h.Element:
    """A button that is on or off, such as a `chip` or one part of a `.segmented` row."""
    return h.button({"type": "button", "class": kind or None, "aria-pressed": str(pressed).lower()}, act(*actions))[
        label
    ]


def field(label: h.Node, control: h.Node) -> h.Element:
    return h.label(".field")[h.span[label], control]


def tick(label: h.Node, checked: bool, *attributes: Attributes) -> h.Element:
    return h.label(".tick")[h.input({"type": "checkbox", "checked": checked}, *attributes), h.span[label]]
