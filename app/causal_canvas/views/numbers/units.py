"""Counterfactuals: one unit's values under an intervention, and their probabilities over all units."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import htpy as h
from msgspec import Meta, structs

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.charts import assignments, number
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.glossary import term
from causal_canvas.views.html import act, bind, button, section, spot, working
from causal_core.data import Query
from causal_core.diagram import Diagram, Names
from causal_core.document import Document
from causal_core.models.strengths import chosen_strengths, with_defaults
from causal_core.vocabulary import Vocabulary

_LAST_UNIT = 999_999


class WhatIf(ViewState, frozen=True):
    """With no `variable`, the treatment is set; with no `level`, to the one that the unit didn't have."""

    unit: Annotated[int, Meta(ge=1, le=_LAST_UNIT)] = 1
    variable: str = ""
    level: Annotated[int, Meta(ge=0, le=1)] | None = None


@dataclass(frozen=True)
class _Unit:
    """Each pair holds what happened, and what would have."""

    noise: Mapping[str, float]
    chances: Mapping[str, tuple[float, float]]
    values: Mapping[str, tuple[int, int]]


def render(context: Context) -> h.Node:
    diagram, query, state = context.study.diagram, context.study.query, context.state(WhatIf)
    variable = state.variable if state.variable in diagram.variables else (query.do or diagram.variables)[0]
    arguments = (diagram, query, chosen_strengths(context.document))
    unit = context.analyses.value(_unit, *arguments, state.unit, variable, state.level).value
    level = unit.values[variable][1] if unit else state.level
    return [
        _controls(state, diagram.variables, variable, level, context.document.vocabulary),
        h.div(".unit-story")[_story(context, state.unit, variable, unit) if unit else working()],
        query.do and section("Over all units", _shares(context, arguments)),
        h.p(".muted")[
            "These ",
            term("counterfactual"),
            " values depend on the functions chosen for the model, not on the diagram alone. ",
            "Other functions could give the same data and other answers here.",
        ],
        _workings(variable, unit, context.document) if unit else None,
    ]


def _controls(state: WhatIf, variables: Names, variable: str, level: int | None, vocabulary: Vocabulary) -> h.Element:
    def step(label: str, sign: str, unit: int) -> h.Element:
        target = act(structs.replace(state, unit=unit))
        return button(sign, target, {"aria-label": label, "disabled": not 1 <= unit <= _LAST_UNIT})

    levels = [
        button(str(n), act(structs.replace(state, level=n)), {"aria-pressed": str(n == level).lower()}) for n in (0, 1)
    ]
    return h.div(".what-if")[
        h.label(for_="unit-number")["Unit"],
        h.div(".row")[
            step("Previous unit", "‹", state.unit - 1),
            h.input(bind(state, "unit"), id="unit-number", type="number", min=1, max=_LAST_UNIT, value=state.unit),
            step("Next unit", "›", state.unit + 1),
        ],
        h.label(for_="unit-variable")["Set"],
        h.div(".row")[
            h.select(bind(structs.replace(state, level=None), "variable"), id="unit-variable")[
                [h.option(value=name, selected=name == variable)[vocabulary.label(name)] for name in variables]
            ],
            "to",
            h.div(".segmented", {"aria-label": "Level"}, role="group")[levels],
        ],
    ]


def _story(context: Context, number_of_unit: int, variable: str, unit: _Unit) -> h.Element:
    diagram, outcomes = context.study.diagram, context.study.query.outcomes
    shown, called = tuple(dict.fromkeys((variable, *outcomes))), context.document.vocabulary.label
    (actual, level), values = unit.values[variable], unit.values
    changed = {name for name in diagram.order if values[name][0] != values[name][1]}
    badges = tuple(
        (n, f"{values[n][0]} → {values[n][1]}" if n in changed else str(values[n][0])) for n in diagram.order
    )
    cut = tuple(k for k in diagram.links if k.head == variable or (k.kind == "<->" and k.tail == variable))
    flowing = tuple(k for k in diagram.links if k.kind == "->" and k.tail in changed and k.head in changed)
    caption = f"Unit {number_of_unit}, had {called(variable)} been set to {level}"
    fates = [
        f"{called(name)} would {'have been' if name in changed else 'still have been'} {values[name][1]}"
        for name in shown[1:]
    ]
    lit = Spotlight(diagram.order, flowing, (), cut, badges=badges, caption=caption)
    return h.div(".card.stack", spot(lit, pinned=True), {"data-unit": number_of_unit})[
        h.p[f"This unit has {assignments((called(name), values[name][0]) for name in shown)}."],
        fates and h.p[h.strong[f"Had {called(variable)} been set to {level}, {', and '.join(fates)}."]],
        level == actual and h.p(".muted")["That is the level it had anyway, so nothing changes."],
    ]


def _shares(context: Context, arguments: tuple[Diagram, Query, tuple[float | None, ...]]) -> h.Node:
    result = context.analyses.value(_responses, *arguments)
    query = context.study.query.with_names(context.document.vocabulary.labelled)
    shares = result.value
    if not isinstance(shares, dict):
        return working() if result.working else h.p(".muted")[shares or result.problem]
    outcome = assignments((name, 1) for name in query.outcomes)
    treated, untreated = (assignments((name, level) for name in query.do) for level in (1, 0))
    lines = [
        (f"{outcome} only if {treated}", "caused"),
        (f"{outcome} only if {untreated}", "prevented"),
        (f"{outcome} either way", "always"),
        (f"{outcome} neither way", "never"),
        (f"Necessity: of those with {treated} and {outcome}, who wouldn’t have it under {untreated}", "necessity"),
        (f"Sufficiency: of those with {untreated} and not {outcome}, who would under {treated}", "sufficiency"),
    ]
    return h.table(".shares")[
        h.tbody[[h.tr[h.th(scope="row")[text], h.td[f"{abs(shares[kind]):.1%}"]] for text, kind in lines]]
    ]


def _workings(variable: str, unit: _Unit, document: Document) -> h.Element:
    hidden = {str(link): document.vocabulary.link(link) for link in document.diagram.links if link.kind == "<->"}
    called = {**hidden, **document.vocabulary.label_of}

    def cell(name: str, world: int) -> str:
        because = "set" if world and name == variable else number(unit.chances[name][world], 2)
        return f"{unit.values[name][world]} ({because})"

    return h.details[
        h.summary["How this unit’s values come about"],
        h.p(".muted")[
            "A unit has its own noise for each variable. The variable is 1 when that noise is below its chance ",
            "(in brackets), which its causes decide. An intervention changes chances, never the noise.",
        ],
        h.table(".shares")[
            h.thead[h.tr[[h.th(scope="col")[title] for title in ("Variable", "Noise", "Actual", "What if")]]],
            h.tbody[
                [
                    h.tr[
                        h.th(scope="row")[called.get(name, name)],
                        h.td[number(noise, 2)],
                        h.td[cell(name, 0)],
                        h.td[cell(name, 1)],
                    ]
                    for name, noise in unit.noise.items()
                ]
            ],
        ],
    ]


def _unit(
    diagram: Diagram, query: Query, strengths: tuple[float | None, ...], unit: int, variable: str, level: int | None
) -> _Unit:
    model = with_defaults(diagram, query, strengths)
    noise = model.noise(unit)
    actual = model.solve(noise, {})
    supposed = model.solve(noise, {variable: 1 - actual[variable] if level is None else level})
    chances = {name: (float(model.chance(name, actual)), float(model.chance(name, supposed))) for name in noise}
    return _Unit(noise, chances, {name: (actual[name], supposed[name]) for name in noise})


def _responses(diagram: Diagram, query: Query, strengths: tuple[float | None, ...]) -> dict[str, float] | str:
    from causal_core.models.counterfactuals import responses
    from causal_core.tables import TooWideError

    try:
        return responses(with_defaults(diagram, query, strengths), query)._asdict()
    except TooWideError as error:
        return str(error)
