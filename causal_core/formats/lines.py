"""The whole study as plain lines, which `readers/lines.py` reads back."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator

from msgspec import structs

from causal_core.annotations import Card
from causal_core.data import decline
from causal_core.description import asked_latents
from causal_core.document import Document
from causal_core.formats.line_words import BARE_NAME, CARD_FIELDS, EFFECTS, EVERYTHING, LIST_MARKER, MISSING

_BARE_NAME = re.compile(BARE_NAME)
_BARE_HEADING = re.compile(r'[^\s"#/;][^#(;/]*(?<!\s)')
_NOT_A_NAME = re.compile(rf"{EVERYTHING}$|.*\w\(|.*  |```|~~~|o-|.*\.$|{LIST_MARKER} ")


def to_lines(document: Document) -> str:
    require_writable(document)
    diagram, query = document.diagram, document.query
    latent = (*diagram.latent, *asked_latents(document))
    # The kind of effect waits while there is no treatment.
    stated = query.effect if query.extensions else query.contrast or (query.among_treated and "treated")
    blocks: list[Iterable[str]] = [
        [
            *([f"title: {_heading(document.title)}"] if document.title else []),
            f"variables: {_names(diagram.variables)}".rstrip(),
            *_field("latent", latent),
            *_field("selection", diagram.indicators),
        ],
        [
            *(f"{written_name(tail)} -> {written_name(head)}" for tail, head in diagram.arrows),
            *(f"{written_name(one)} <-> {written_name(other)}" for one, other in diagram.arcs),
        ],
        [
            *_field("treatment", query.compared),
            *_field("outcome", query.outcomes),
            *_field("mediators", query.mediators),
            *_field("holding fixed", query.held),
            *(f"effect: {words}" for words, effect in EFFECTS.items() if effect == stated),
            *_field("within levels of", query.given),
            *_field("among", query.selected),
            *_field("conditioned", document.conditioned),
        ],
        *(
            [f"population: {written_name(population)}", *_field("  differs in", differing)]
            for population, differing in diagram.populations
        ),
        *([f"group: {written_name(g.name)}", *_field("  members", g.members)] for g in document.groups),
        [line for time, names in document.timeline.periods.items() for line in _field(f"time {time}", names)],
        [*_paired(document, "label"), *_paired(document, "symbol")],
        *(_dataset(card, {*diagram.variables} - {*latent}) for card in _cards(document)),
        ["dataset: none"] if document.data == () else [],
    ]
    return "\n\n".join(filter(None, map("\n".join, blocks))) + "\n"


def require_writable(document: Document) -> None:
    """What the lines had no words for would be lost when they are read back."""
    for card in document.data or ():
        decline(card.extensions.difference(CARD_FIELDS.values(), [MISSING]))
    if document.query.effect not in EFFECTS.values():
        decline(document.query.extensions)


def _cards(document: Document) -> Iterator[Card]:
    """With the names that they were given, if any."""
    stated = zip(document.cards, document.data or (), strict=False)
    return (structs.replace(card, name=card.name if own.name else "") for card, own in stated)


def _dataset(card: Card, observed: set[str]) -> Iterator[str]:
    yield f"dataset: {_heading(card.name)}" if card.name else "dataset:"
    everything = card.measures_new and set(card.covered) == observed
    yield f"  measured: {EVERYTHING if everything else _names(card.measured)}".rstrip()
    for key, role in CARD_FIELDS.items():
        if role != "measured":
            yield from _field(f"  {key}", getattr(card, role))
    if card.missing:
        yield f"  {MISSING}: " + ", ".join(f"{written_name(v)} [{written_name(r)}]" for v, r in card.missing.items())
    if card.population is not None:
        yield f"  from: {written_name(card.population)}"
    if not card.enabled:
        yield "  in use: no"


def _paired(document: Document, field: str) -> list[str]:
    texts = (
        (name, getattr(document.node(name), field))
        for name in (*document.diagram.variables, *document.diagram.indicators)
    )
    pairs = [f"{written_name(name)} [{written_name(text)}]" for name, text in texts if text]
    return [f"{field}s: {', '.join(pairs)}"] if pairs else []


def _field(key: str, names: tuple[str, ...]) -> list[str]:
    return [f"{key}: {_names(names)}"] if names else []


def _names(names: Iterable[str]) -> str:
    return ", ".join(map(written_name, names))


def written_name(name: str) -> str:
    bare = name.isprintable() and _BARE_NAME.fullmatch(name) and not _NOT_A_NAME.match(name)
    return name if bare else json.dumps(name, ensure_ascii=False)


def _heading(text: str) -> str:
    return text if text.isprintable() and _BARE_HEADING.fullmatch(text) else json.dumps(text, ensure_ascii=False)
