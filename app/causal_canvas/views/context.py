"""All that a view may read."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pickle import dumps, loads
from typing import Any, TypeAlias, TypeVar

import htpy as h
import msgspec

from causal_canvas.analyses import Analyses, Result
from causal_canvas.attachments import Attached
from causal_canvas.views.state import Described, Search, Selection, ViewState, digest
from causal_core.answer import Answer, Verdict
from causal_core.document import Document
from causal_core.errors import NotCoveredError
from causal_core.formula.tree import Formula
from causal_core.identify.chosen import preference, preferred_answer
from causal_core.identify.solver import solving
from causal_core.identify.stages import require_stage
from causal_core.limits import DEFAULT_BUDGET, Budget
from causal_core.remarks import remarks
from causal_core.remarks.remark import Remark, Subject
from causal_core.separation.highlights import Highlights, described_dataset, highlights
from causal_core.study import Study

__all__ = ["Context", "SealedAnswer", "Selection", "View", "ViewState"]

NOT_COVERED = "Not covered"
"""The method of the answer that stands in where the solver declines."""
LONGEST_SEARCH_SECONDS = 240.0
LONGER = 4
"""Each request to search longer multiplies the time by this."""
GRACE_SECONDS = 5
"""How far a search may overrun its budget before its worker is ended."""

_State = TypeVar("_State", bound=ViewState)
_Value = TypeVar("_Value")

# Moving a node or pointing at a list draws the page again, and must not repeat the path search.
_remembered_highlights = lru_cache(maxsize=256)(highlights)


class _Unlocked(cached_property[_Value]):
    """Before Python 3.12 all instances share one lock, so one visitor's slow search would hold up the others'."""

    def __init__(self, function: Callable[[Any], _Value]) -> None:
        super().__init__(function)
        self.lock = nullcontext()


class SealedAnswer(Answer, frozen=True):
    """An answer whose counterexample stays pickled, because its tables need numpy and a drawing does without."""

    whole: bytes = b""

    @classmethod
    def of(cls, answer: Answer) -> SealedAnswer:
        return cls(**msgspec.structs.asdict(msgspec.structs.replace(answer, counterexample=None)), whole=dumps(answer))

    def opened(self) -> Answer:
        answer: Answer = loads(self.whole)
        return answer


@dataclass(frozen=True)
class Context:
    document: Document
    view_state: Mapping[str, Any]
    analyses: Analyses
    attached: Attached = field(default_factory=dict)
    seconds: float = DEFAULT_BUDGET.seconds
    """For one question, until the user asks to search longer."""

    @property
    def study(self) -> Study:
        return self.document.study

    def state(self, kind: type[_State]) -> _State:
        try:
            return msgspec.convert(self.view_state.get(kind.__name__, {}), kind, strict=False)
        except msgspec.ValidationError:
            return kind()  # An emptied input, or a tab that outlived its server's release.

    @_Unlocked
    def dataset(self) -> int | None:
        """The position of the dataset that the highlights describe."""
        chosen = self.document.card_positions.get(self.state(Described).card)
        return chosen if chosen in self.study.datasets else described_dataset(self.study)

    @_Unlocked
    def highlights(self) -> Highlights:
        return _remembered_highlights(self.study, self.document.conditioned, self.dataset)

    @property
    def lit(self) -> Highlights | None:
        """The highlights, or None where they decline the study."""
        try:
            return self.highlights
        except NotCoveredError:
            return None

    @_Unlocked
    def fingerprint(self) -> str:
        """Tells this study from others, so that view state about one isn't applied to the next."""
        return digest(self.study)

    @_Unlocked
    def search(self) -> Search:
        steered = self.state(Search)
        return steered if steered.fingerprint and steered.fingerprint == self.fingerprint else Search()

    @property
    def search_seconds(self) -> float:
        return min(self.search.seconds, LONGEST_SEARCH_SECONDS) if self.search.seconds else self.seconds

    @_Unlocked
    def chosen(self) -> Result[Answer | None]:
        """The answer by the user's own set or route, if there is one and it works."""
        preferred = preference(self.document)
        return self.analyses.value(preferred_answer, self.study, preferred) if preferred else Result(None, "done")

    @_Unlocked
    def progress(self) -> Result[tuple[str | Answer, ...]]:
        """What the solver has reported so far, or the answer that the user chose. There must be a question."""
        try:
            require_stage(self.study)
        except NotCoveredError as error:
            return Result((Answer(Verdict.UNDECIDED, NOT_COVERED, str(error)),), "done")
        if self.chosen.value:
            return Result((self.chosen.value,), "done")
        if self.chosen.working and self.document.choice:
            return Result((), "working")
        seconds = self.search_seconds
        return self.analyses.stream(
            _solving, self.study, seconds, seconds=seconds + GRACE_SECONDS, stopped=self.search.stopped
        )

    @_Unlocked
    def answer(self) -> Answer | None:
        """None while the solver works, and while there is no question."""
        reports = self.progress.value if self.study.has_question else ()
        return reports[-1] if reports and isinstance(reports[-1], Answer) else None

    @property
    def formula(self) -> Formula | None:
        """The answer's, or else the one for a binary treatment."""
        return self.answer.best.formula if self.answer else None

    @property
    def answered(self) -> Study:
        """The study that `formula` is for."""
        return self.answer.answered(self.study) if self.answer else self.study

    @property
    def subject(self) -> Subject:
        return Subject(self.document, self.answer, self._computed)

    @_Unlocked
    def remarks(self) -> list[Remark]:
        return remarks(self.document, self.answer, self._computed)

    def _computed(self, function: Callable[..., _Value], *arguments: Hashable) -> _Value | None:
        return self.analyses.value(function, *arguments).value


View: TypeAlias = Callable[[Context], h.Node]


def _solving(study: Study, seconds: float) -> Iterator[str | Answer]:
    for report in solving(study, Budget(seconds), counterexample="auto"):
        yield SealedAnswer.of(report) if isinstance(report, Answer) and report.counterexample else report
