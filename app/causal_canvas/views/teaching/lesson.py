"""The text that goes with an example or a teacher's study."""

from __future__ import annotations

import htpy as h

from causal_canvas.views.html import remembered
from causal_core.annotations import Lesson


@remembered
def render(lesson: Lesson) -> h.Node:
    return (
        bool(lesson.text or lesson.try_this)
        and h.details(".lesson", open=True)[
            h.summary["About this study"],
            h.div(".stack")[
                lesson.text and h.p(dir="auto")[lesson.text],
                lesson.try_this and h.p(dir="auto")[h.strong["Try this. "], lesson.try_this],
                lesson.source and h.p(".muted.credit", dir="auto")[lesson.source],
            ],
        ]
    )
