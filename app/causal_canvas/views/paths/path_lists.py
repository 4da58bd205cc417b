"""The lists of open and blocked paths. Pointing at one lights it on the canvas."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Literal, TypeAlias

import htpy as h
from msgspec import structs

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.glossary import explained, term
from causal_canvas.views.html import listed, remembered, section, spot, working
from causal_canvas.views.paths.conditioned import judgement
from causal_canvas.views.paths.parts import FEW, capped, list_footer
from causal_core.diagram import Names
from causal_core.listing import End, limited, split
from causal_core.separation.path_lists import blocked_paths, open_paths
from causal_core.separation.reasons import ExplainedPath
from causal_core.study import Study
from causal_core.vocabulary import Vocabulary

Group: TypeAlias = Literal["biasing", "generalising", "hidden", "blocked", "causal"]
Stream: TypeAlias = tuple[ExplainedPath | End, ...]

_MOST_NAMES_IN_A_TITLE = 3
_TITLES: dict[Group, h.Node] = {
    "hidden": ["Part of the effect is ", term("blocked")],
    "generalising": ["The data may not ", term("generalising path", "generalise")],
    "blocked": [term("blocked", "Blocked"), " paths"],
    "causal": term("causal path", "Causal paths"),
}
_HARMFUL: tuple[Group, ...] = ("hidden", "biasing", "generalising")
_ARROW, _CAUSE = h.span(".path-arrow"), h.bdi(".cause")
_NO_EFFECT = section("Causal paths", h.p(".muted")["No chain of arrows leads from the treatment to the outcome."])


class PathsShown(ViewState, frozen=True):
    """How many paths of each group are listed. `hidden` are the causal paths that are blocked."""

    biasing: int = FEW
    generalising: int = FEW
    hidden: int = FEW
    blocked: int = FEW
    causal: int = FEW


def sections(context: Context) -> tuple[h.Node, h.Node]:
    """The paths that spoil the estimate, and those that don't."""
    shown, conditioned = context.state(PathsShown), context.document.conditioned
    vocabulary = context.document.vocabulary
    result = context.analyses.stream(_list_paths, context.study, conditioned, context.dataset, shown)
    groups = {group: stream for part in result.value for group, stream in part.items()}
    if not groups:
        return working("Following the paths…") if result.working else h.p(".muted")[result.problem], None

    def listing(group: Group) -> h.Node:
        return _listing(group, groups.get(group, ()), shown, conditioned if group == "biasing" else (), vocabulary)

    has_treatment = bool(context.study.query.do)
    has_effect = any(split(groups[group])[0] for group in ("causal", "hidden"))
    trouble = [listing("hidden"), listing("biasing") or (has_treatment and _no_bias(context)), listing("generalising")]
    if context.study.query.selected and listing("generalising"):
        names = listed(vocabulary.shown(context.study.query.selected))
        trouble.append(h.p(".muted")[f"You ask only about those selected, so paths from {names} do no harm."])
    elif any(listing(group) for group in _HARMFUL) and (found := judgement(context).value) and found.here.works:
        trouble.append(h.p(".muted")["These paths do no harm to the question as you ask it."])
    return trouble, [listing("blocked"), listing("causal"), has_treatment and not has_effect and _NO_EFFECT]


def _no_bias(context: Context) -> h.Node:
    vocabulary = context.document.vocabulary
    latent = [name for name in context.document.conditioned if name in context.study.diagram.latent]
    supposing = f"If {listed(vocabulary.shown(latent))} could be measured, no " if latent else "No "
    flaw = found.here.flaw if (found := judgement(context).value) else None
    path = flaw.path if flaw and flaw.kind == "design" else None
    mismatch = f" But {path.written(vocabulary.label)} is, so the data answer another question." if path else ""
    said = [supposing, term("biasing path"), " would be open." if latent else " is open.", mismatch]
    return section("Open paths", h.p(".muted")[said])


@remembered
def _listing(group: Group, stream: Stream, shown: PathsShown, conditioned: Names, vocabulary: Vocabulary) -> h.Node:
    paths, end = split(stream)
    if not paths and (end is None or end.complete):
        return None
    return section(
        _open_title(vocabulary.shown(conditioned), len(paths)) if group == "biasing" else _TITLES[group],
        bool(paths)
        and h.ul(".path-list", {"data-paths": group})[[h.li[path_card(path, vocabulary)] for path in paths]],
        list_footer(len(paths), end, "paths", lambda count: structs.replace(shown, **{group: count})),
    )


@remembered
def path_card(found: ExplainedPath, vocabulary: Vocabulary) -> h.Element:
    path, reason, label = found.path, vocabulary.worded(found.wording), vocabulary.label
    lit = Spotlight(tuple(dict.fromkeys((*path.nodes, *found.causes))), path.links, caption=reason)
    steps = [
        [_ARROW[direction], (_CAUSE if node in found.causes else h.bdi)[label(node)]]
        for direction, node in zip(path.directions, path.nodes[1:], strict=True)
    ]
    tone = (found.kind or "connected") if found.is_open else "hidden" if found.kind == "causal" else "blocked"
    return h.div({"class": f"card path {tone}"}, spot(lit), tabindex=0)[
        h.p(".path-nodes", dir="ltr")[
            h.bdi[label(path.nodes[0])], [[" ", h.span[arrow, " ", node]] for arrow, node in steps]
        ],
        h.p(".muted")[explained(reason)],
    ]


def _open_title(conditioned: Names, count: int) -> h.Node:
    if not conditioned:
        return ["An open " if count == 1 else "Open ", term("biasing path", "biasing path" + "s" * (count != 1))]
    names = listed(conditioned) if len(conditioned) <= _MOST_NAMES_IN_A_TITLE else f"{len(conditioned)} variables"
    return [f"Conditioning on {names} leaves {'a path' if count == 1 else 'paths'} ", term("open")]


def _list_paths(
    study: Study, conditioned: Names, dataset: int | None, shown: PathsShown
) -> Iterator[dict[Group, Stream]]:
    """Blocked paths can be slow to find, so they follow the rest."""
    seen = (study, conditioned, dataset)
    yield {
        "biasing": tuple(limited(open_paths(*seen, "biasing"), capped(shown.biasing))),
        "generalising": tuple(limited(open_paths(*seen, "generalising"), capped(shown.generalising))),
        "hidden": tuple(limited(blocked_paths(*seen, "causal"), capped(shown.hidden))),
        "causal": tuple(limited(open_paths(*seen, "causal"), capped(shown.causal))),
    }
    blocked = chain(blocked_paths(*seen, "biasing"), blocked_paths(*seen, "generalising"))
    yield {"blocked": tuple(limited(blocked, capped(shown.blocked)))}
