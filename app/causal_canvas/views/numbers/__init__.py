"""The Numbers tab: a structural model behind the diagram, to see how large each bias is."""

from __future__ import annotations

from typing import Literal, TypeAlias

import htpy as h

from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.html import act, button
from causal_canvas.views.numbers import bias, sampling, strengths, units

Part: TypeAlias = Literal["estimates", "strengths", "sampling", "units"]

_PARTS: dict[Part, str] = {"estimates": "Bias", "strengths": "Strengths", "sampling": "Sampling", "units": "What if"}


class NumbersPart(ViewState, frozen=True):
    part: Part = "estimates"


def render(context: Context) -> h.Node:
    if not context.study.has_question:
        return h.p(".muted")[
            "Choose an outcome, and this tab puts numbers on the diagram to show how large each bias is."
        ]
    part = context.state(NumbersPart).part
    switches = [
        button(label, act(NumbersPart(key)), {"aria-pressed": str(key == part).lower()})
        for key, label in _PARTS.items()
    ]
    bodies = {
        "estimates": bias.render,
        "strengths": strengths.render,
        "sampling": sampling.render,
        "units": units.render,
    }
    return h.div(".numbers.stack")[
        h.div(".segmented", {"aria-label": "Numbers"}, role="group")[switches], bodies[part](context)
    ]
