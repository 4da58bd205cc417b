"""What the solver says about a study."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, Any

from msgspec import structs

from causal_core.formula.tree import Formula
from causal_core.origins import Traceable
from causal_core.readable import Readable
from causal_core.steps import Step
from causal_core.vocabulary import PLAIN, Vocabulary

if TYPE_CHECKING:
    from causal_core.models.counterexample import Counterexample
    from causal_core.study import Study


class Verdict(Readable, StrEnum):
    DERIVABLE = "derivable"
    IMPOSSIBLE = "impossible"
    UNDECIDED = "undecided"


class Answer(Readable, Traceable, frozen=True):
    """`method` names the criterion, algorithm or theorem that decided, and `reason` says it in a sentence.

    A derivable answer has a `formula`, and the `steps` that lead to it from the question. Where a treatment with
    only two levels would get another verdict, `binary` is the answer for it, and `if_binary` its verdict.
    """

    verdict: Verdict
    method: str
    reason: str = ""
    formula: Formula | None = None
    steps: tuple[Step, ...] = ()
    counterexample: Counterexample | None = None
    binary: Answer | None = None
    wording: str = ""
    """The `reason` with its names `marked`, if it has any."""

    @classmethod
    def worded(cls, verdict: Verdict, method: str, wording: str, **fields: Any) -> Answer:
        reason = PLAIN.worded(wording)
        return cls(verdict, method, reason, wording=wording if wording != reason else "", **fields)

    def reason_in(self, vocabulary: Vocabulary) -> str:
        """With each variable by its label."""
        return vocabulary.worded(self.wording) if self.wording else self.reason

    def adding(self, sentences: str) -> Answer:
        """With more said after its reason."""
        return structs.replace(self, reason=self.reason + sentences, wording=self.wording and self.wording + sentences)

    @property
    def if_binary(self) -> Verdict | None:
        return None if self.binary is None else self.binary.verdict

    @property
    def best(self) -> Answer:
        """The answer for a binary treatment where only that has a formula, and otherwise this one."""
        return self.binary if self.binary is not None and self.binary.formula is not None else self

    def answered(self, study: Study) -> Study:
        """The study that `best` is the answer to."""
        return study if self.best is self else study.with_binary_treatment

    def to(self, study: Study) -> Answer:
        """The same answer, with the study as its `origin`."""
        return (structs.replace(self, binary=self.binary.to(study)) if self.binary else self).with_origin(study)

    def __str__(self) -> str:
        proviso = " for a treatment with three or more levels" if self.if_binary else ""
        headline = f"{self.verdict.value.capitalize()}{proviso} ({self.method}). {self.reason}".rstrip()
        return headline if self.best.formula is None else f"{headline}\n{self.best.formula}"

    def _repr_latex_(self) -> str | None:
        return None if self.formula is None else self.formula._repr_latex_()
