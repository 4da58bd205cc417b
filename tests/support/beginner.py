"""A user who presses whatever the page offers, in any order, and draws at random in between."""

import json
from contextlib import suppress
from functools import lru_cache
from html.parser import HTMLParser
from itertools import islice

import msgspec

from causal_canvas.analyses import Result
from causal_canvas.edits import Edit
from causal_canvas.edits.links import Connect, Reverse
from causal_canvas.edits.nodes import AddIndicator, AddPopulation, AddVariable, Delete, Rename
from causal_canvas.edits.roles import SetRole
from causal_canvas.messages import decode
from causal_canvas.requests import OpenStudy, Request
from causal_canvas.views import frame
from causal_core.diagram import Link
from causal_core.errors import StudyError
from causal_core.formats.study_file import parse_study_file, to_study_file
from causal_core.layout import placed
from tests.support.awkward import AWKWARD_NAMES

_NAMES = (*"ABCDXYZ", *AWKWARD_NAMES, "long " * 39 + "name")
_ROLES = ("treatment", "outcome", "given", "selected", "conditioned", "latent")
_MOST_NODES = 7
_LONGEST_STREAM = 30


class Beginner:
    """`step` raises if a frame can't be drawn, or if an edit or a request fails without a clean refusal."""

    def __init__(self, rng, document, used, skipped=()):
        """`used` counts the kinds of control over several walks, and `skipped` are requests that aren't made."""
        self.rng, self.used, self.skipped = rng, used, skipped
        self.document, self.view, self.past, self.pressed = placed(document), {}, [], []

    def step(self):
        drawn = frame.render(self.document, self.view, _Unsteady(self.rng))
        page = Page("".join(drawn[region] for region in frame.REGIONS))
        assert len(set(page.ids)) == len(page.ids), f"An id is repeated among {page.ids}"
        roll = self.rng.random()
        if roll < 0.03 and self.past:
            self.document = self.past.pop()
        elif roll < 0.2:
            self._draw()
        else:
            # Kinds of control that have been used little are likelier, or few walks would get past the top bar.
            kinds = list(page.controls)
            (kind,) = self.rng.choices(kinds, [(1 + self.used[kind]) ** -3 for kind in kinds])
            self.used[kind] += 1 / min(len(page.controls[kind]), 6)
            self._use(*self.rng.choice(page.controls[kind]))

    def _draw(self):
        rng, diagram = self.rng, self.document.diagram
        name, one, other = rng.choice(_NAMES), *(rng.choice(diagram.nodes or _NAMES) for _ in range(2))
        link = rng.choice(diagram.links or [Link.arrow(one, other)])
        adding = [AddVariable(name)] * 3 + [AddIndicator(name), AddPopulation(name)]
        edits = [
            *(adding if len(diagram.nodes) < _MOST_NODES else ()),
            *[Connect(Link.arrow(one, other))] * 3,
            Connect(Link.arc(one, other)),
            *(SetRole(one, role, rng.random() < 0.8) for role in _ROLES),
            *(Rename(one, name), Delete((one,)), Delete(links=(link,)), Reverse((link,))),
        ]
        self.view["Selection"] = msgspec.to_builtins({"nodes": [one], "links": [link]})
        self._do({"type": "edit", "fields": json.loads(msgspec.json.encode(rng.choice(edits)))})

    def _use(self, tag, attributes):
        if "data-act" in attributes:
            actions, filled = json.loads(attributes["data-act"]), {}
        else:
            bound = json.loads(attributes.get("data-bind") or attributes["data-pick"])
            actions, filled = bound["actions"], {bound["field"]: self._value(tag, attributes)}
        for action in actions:
            if action["type"] != "command":
                self._do({**action, "fields": action["fields"] | filled})

    def _value(self, tag, attributes):
        rng, kind = self.rng, attributes.get("type")
        if "data-pick" in attributes:
            return rng.choice(self.document.diagram.nodes or _NAMES)
        if tag == "select":
            return rng.choice(attributes["options"] or [""])
        if kind == "checkbox":
            return "checked" not in attributes
        if kind in ("number", "range"):
            low, high = float(attributes.get("min", -9)), float(attributes.get("max", 9))
            return rng.choice([low, high, round(rng.uniform(low, min(high, low + 50))), None])
        text = attributes["text"]
        cut = rng.randint(0, len(text))
        return rng.choice(["", " ", rng.choice(_NAMES), text[:cut] + rng.choice("x\n,") + text[cut:], text[:cut]])

    def _do(self, action):
        fields = action["fields"]
        self.pressed.append(action)
        with suppress(StudyError):
            if action["type"] == "view":
                self.view[action["name"]] = fields
            elif action["type"] == "edit":
                edited = decode(Edit, fields).apply(self.document)
                self.past.append(self.document)
                self._open(to_study_file(edited))
            elif fields["kind"] not in self.skipped:
                effect = decode(Request, fields).respond(self.document)
                if isinstance(effect, OpenStudy):
                    self.view, self.past = {}, []
                    self._open(json.dumps(effect.study))

    def _open(self, text):
        try:
            self.document = placed(parse_study_file(text))
        except StudyError as error:
            raise AssertionError(f"The study can't be opened again: {error}") from error


class Steady:
    """Analyses that have finished, and are remembered from one drawing to the next."""

    def value(self, function, *arguments, **_):
        return Result(_value(function, arguments), "done")

    def stream(self, function, *arguments, **_):
        return Result(_stream(function, arguments), "done")


class _Unsteady:
    """Analyses that have mostly finished, and now and then are half done, stopped or failed."""

    def __init__(self, rng):
        self._rng, self._steady = rng, rng.random() < 0.8

    def value(self, function, *arguments, stopped=False, **_):
        state = self._state(stopped)
        return Result(_value(function, arguments), state) if state == "done" else _unfinished(None, state)

    def stream(self, function, *arguments, stopped=False, **_):
        state, items = self._state(stopped), _stream(function, arguments)
        if state == "done":
            return Result(items, state)
        return _unfinished(items[: self._rng.randint(0, len(items))], state)

    def _state(self, stopped):
        return "stopped" if stopped else "done" if self._steady else self._rng.choice(["done", "working", "failed"])


def _unfinished(value, state):
    return Result(value, state, "It took too long." if state == "failed" else "")


@lru_cache(maxsize=256)
def _value(function, arguments):
    return function(*arguments)


@lru_cache(maxsize=256)
def _stream(function, arguments):
    return tuple(islice(function(*arguments), _LONGEST_STREAM))


class Page(HTMLParser):
    """The ids, and the enabled controls by what they do."""

    def __init__(self, html):
        super().__init__()
        self.ids, self.controls, self._last = [], {}, {}
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        assert "onerror" not in attributes, "A name became markup"
        self.ids += [attributes["id"]] if "id" in attributes else []
        if tag == "option":
            self._last["options"].append(attributes["value"])
        script = attributes.get("data-act") or attributes.get("data-bind") or attributes.get("data-pick")
        if script and "disabled" not in attributes:
            parsed = json.loads(script)
            first = (parsed if isinstance(parsed, list) else parsed["actions"])[0]
            self._last = attributes | {"options": [], "text": attributes.get("value") or "", "open": tag == "textarea"}
            if first["type"] != "command":
                self.controls.setdefault(first.get("name") or first["fields"]["kind"], []).append((tag, self._last))

    def handle_data(self, data):
        if self._last.pop("open", False):
            self._last["text"] = data
