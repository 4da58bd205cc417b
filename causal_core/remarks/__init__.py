"""What is said about a study. The page, the commands and the report all take their sentences from here."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from causal_core.answer import Answer
from causal_core.document import Document
from causal_core.remarks import asides, bounds, choice, counterfactuals, flags, missing
from causal_core.remarks.remark import Compute, Remark, Subject, at_once

SOURCES: tuple[Callable[[Subject], Iterable[Remark]], ...] = (
    flags.no_data,
    choice.broken_choice,
    flags.assumed_data,
    flags.idle_s_nodes,
    counterfactuals.no_path,
    counterfactuals.latent_question,
    counterfactuals.two_levels,
    counterfactuals.responding_conditions,
    missing.missing_values,
    counterfactuals.untestable,
    asides.odds_ratio_note,
    asides.instrument_note,
    bounds.bounds_note,
)
"""The most pressing first."""


def remarks(document: Document, answer: Answer | None, compute: Compute = at_once) -> list[Remark]:
    """All that stands beside the verdict. `answer` is None while there is no question, or the solver is at work."""
    subject = Subject(document, answer, compute)
    return [remark for source in SOURCES for remark in source(subject)] if document.study.is_familiar else []
