"""What a page and its tab say to each other.

A study travels as the text of its file, which the page stores without reading it.
"""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta, Raw, Struct, field, json

from causal_canvas.messages import Message
from causal_canvas.requests import Effect
from causal_canvas.spotlight import Spotlight
from causal_core.limits import MAX_BYTES

MAX_MESSAGE_BYTES = 2 * MAX_BYTES + 100_000
"""Room for the largest study, with every character escaped."""
PIECE_BYTES = 3_000_000


class Order(Message, frozen=True):
    """From the page. Orders are carried out in the order of their arrival.

    Their objects stay `Raw` JSON until they are needed, since decoding megabytes would hold up other visitors.
    """


class Open(Order, frozen=True):
    """Replaces the tab's document and view state: on connecting, on undo and redo, and for another study."""

    number: int
    study: str
    view: Raw


class _Kinded(Struct):
    kind: str


class Apply(Order, frozen=True):
    number: int
    edit: Raw

    @property
    def edit_kind(self) -> str:
        return json.decode(self.edit, type=_Kinded).kind


class Look(Order, frozen=True):
    view: Raw
    """The entries of the view state that changed."""


class Ask(Order, frozen=True):
    request: Raw


class Ping(Order, frozen=True):
    pass


class Attach(Order, frozen=True):
    """A piece of a card's file of rows. The next is sent once this one is `Taken`."""

    number: int
    card: Annotated[str, Meta(max_length=100)]
    name: Annotated[str, Meta(max_length=500)]
    size: int
    offset: int
    content: Annotated[bytes, Meta(max_length=PIECE_BYTES)]
    describe: bool = False
    """Whether the page wants to hear of the file's columns."""


class Detach(Order, frozen=True):
    card: str | None
    """None stands for every card."""


AnyOrder = Open | Apply | Look | Ask | Attach | Detach | Ping


class Taken(Struct, omit_defaults=True):
    number: int
    card: str
    problem: str = ""
    columns: tuple[str, ...] = ()
    continuous: tuple[str, ...] = ()


class Notice(Struct, omit_defaults=True):
    text: str
    error: bool = False
    spotlight: Spotlight | None = None
    undoable: bool = False


class Receipt(Struct, omit_defaults=True):
    """For a numbered order: the study as it now is, or why the order was declined."""

    number: int
    study: str | None = None
    refusal: Notice | None = None
    side_effects: str = ""
    """What an edit did without being asked."""
    final: bool = False
    """The edit can't be undone, so the page forgets its history."""


class Start(Struct, omit_defaults=True):
    """The study for a browser that has no work to resume."""

    study: str
    source: str = ""
    """A digest of the file that the server was given, if any."""
    problem: str = ""


class Update(Struct, omit_defaults=True):
    """To the page. The first one on a connection holds `start` alone, and an empty one answers a ping."""

    start: Start | None = None
    receipts: list[Receipt] = field(default_factory=list)
    frame: dict[str, Raw] = field(default_factory=dict)
    """The parts of the drawing that changed."""
    effects: list[Effect] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    view: dict[str, Any] = field(default_factory=dict)
    """The entries of the view state that changed with the document, as by a rename."""
    edits: list[dict[str, Any]] = field(default_factory=list)
    """For the page to make as if its user had."""
    taken: list[Taken] = field(default_factory=list)
    forget_view: bool = False
    ahead: bool = False
    """The frame holds an edit's scene alone. The rest, and the receipt, follow within milliseconds."""
