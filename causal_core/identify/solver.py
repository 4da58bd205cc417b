"""The solver: a study goes through the `stages`, and what they find is written down as an answer."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from math import inf
from typing import Literal, TypeAlias

from msgspec import structs

from causal_core.answer import Answer, Verdict
from causal_core.calculus.problem import Problem
from causal_core.criteria.named import named_answer
from causal_core.data import Query
from causal_core.diagram import Names
from causal_core.formula.probs import as_term
from causal_core.formula.tree import Formula, Subtraction, Term, at_baseline, has_ratio, product, ratio, summed, terms
from causal_core.graph import NodeSet
from causal_core.identify.narration.derivation import steps_of
from causal_core.identify.narration.naming import method_and_reason, method_of_reduction
from causal_core.identify.narration.shortening import MAX_FACTORS, MAX_SYMBOLS, Shortener, TooLongError, Way
from causal_core.identify.refutation.theorems import RECANTING_DISTRICT
from causal_core.identify.search.reduction import Reduction, adjusted_reductions
from causal_core.identify.search.scopes import megabytes_for
from causal_core.identify.stages import Finding, Reports, SolverAttempt, require_stage
from causal_core.limits import DEFAULT_BUDGET, Budget
from causal_core.steps import Rule, Step
from causal_core.study import Study

Seek: TypeAlias = Literal["auto", "always", "never"]
"""When to seek a counterexample. "auto" does where no theorem decides."""

_NAMED_SHARE = 0.3
"""Of the budget, for the named criteria. With hundreds of datasets they could use it all."""
_GRACE_SECONDS = 1.0
_BINARY_SHARE = 0.1
"""Of the time left, for the same question about a binary treatment."""


def solve(
    study: Study, budget: Budget = DEFAULT_BUDGET, *, counterexample: Seek = "auto", steps: bool = True
) -> Answer:
    """The verdict on the study's question, with its formula or its reason. Without `steps` it is a little faster."""
    *_, answer = solving(study, budget, counterexample=counterexample, steps=steps)
    assert isinstance(answer, Answer)
    return answer


def solving(
    study: Study, budget: Budget = DEFAULT_BUDGET, *, counterexample: Seek = "auto", steps: bool = True
) -> Iterator[str | Answer]:
    """A sentence as each slow stage begins, and last of all the answer."""
    study.require_question(*study.extensions)
    require_stage(study)
    answer = yield from _Attempt(study, budget, counterexample, steps).answer()
    yield answer


def _told(reports: Reports) -> Generator[str, None, Finding | None]:
    """Passes the sentences on, and returns the finding."""
    for report in reports:
        if not isinstance(report, str):
            return report
        yield report
    return None


class _Attempt(SolverAttempt):
    def __init__(self, study: Study, budget: Budget, seek: Seek, with_steps: bool) -> None:
        super().__init__(Problem.of(study), budget.start(), budget)
        self.study = study
        self.seek = seek
        self.with_steps = with_steps

    def answer(self) -> Generator[str, None, Answer]:
        answer = yield from self._for_any_levels()
        return self._with_binary(answer) if self._two_levels_may_help(answer) else answer

    def _for_any_levels(self) -> Generator[str, None, Answer]:
        finding = yield from _told(self.run())
        if finding is None:
            return Answer(Verdict.UNDECIDED, "Search", self._what_was_tried())
        if isinstance(finding, Reduction):
            return self._plainest(finding)
        if not isinstance(finding, Answer):
            return self._derived(finding)
        if finding.verdict is not Verdict.IMPOSSIBLE:
            return finding
        if self.seek == "always" and not finding.counterexample:
            refuted = yield from _told(self.refuting(self.budget.seconds))
            if isinstance(refuted, Answer):
                finding = structs.replace(finding, counterexample=refuted.counterexample)
        return finding

    def by_name(self) -> Answer | None:
        study = self.study
        if study.extensions:
            # The criteria don't know missing values, so they get only the variables that are always recorded.
            study = Study(study.diagram, [dataset.complete_cases(()) for dataset in study.data], study.query)
        answer = named_answer(study, self.problem.calculus, Budget(_NAMED_SHARE * self.budget.seconds).start())
        return answer if self.with_steps or answer is None else structs.replace(answer, steps=())

    def refuting(self, seconds: float) -> Reports:
        if self.seek == "never":
            return
        yield "Looking for two worlds that give the same data and different answers…"
        from causal_core.models.counterexample import find_counterexample  # It brings numpy, which is slow to load.
        from causal_core.models.explanation import obstruction_wording

        if found := find_counterexample(self.study, self.deadline.within(seconds)):
            wording = obstruction_wording(found.obstruction, self.study)
            yield Answer.worded(Verdict.IMPOSSIBLE, "Counterexample", wording, counterexample=found)

    def _two_levels_may_help(self, answer: Answer) -> bool:
        """Among the treated, some proofs need a treatment with three levels."""
        query, crossing = self.study.query, self.problem.crossing
        if crossing is None or crossing.mediators or crossing.binary or crossing.witnesses:
            return False
        if answer.counterexample:
            return any(answer.counterexample.models[0].levels[name] > 2 for name in query.do)
        return answer.method in (RECANTING_DISTRICT, "Search")

    def _with_binary(self, answer: Answer) -> Answer:
        budget = structs.replace(self.budget, seconds=max(_BINARY_SHARE * self.deadline.remaining, _GRACE_SECONDS))
        seek: Seek = "never" if self.seek == "never" else "auto"
        binary = solve(self.study.with_binary_treatment, budget, counterexample=seek, steps=self.with_steps)
        if binary.verdict is answer.verdict:
            return answer
        if binary.verdict is Verdict.IMPOSSIBLE:
            return binary
        proof = " The proof needs a treatment with three levels." * (answer.verdict is Verdict.IMPOSSIBLE)
        finding = "no formula was found, nor a proof that there is none"
        finding = "the answer follows by subtraction" if binary.formula else finding
        return structs.replace(answer.adding(f"{proof} With two levels, {finding}."), binary=binary)

    def _plainest(self, reduction: Reduction) -> Answer:
        """The fewest variables can leave parts that are ratios of long sums, which are hard to read and to estimate."""
        answer, crossing = self._reduced(reduction), self.problem.crossing
        if crossing and reduction.kind == "chain" and answer.formula is not None and has_ratio(answer.formula):
            others = map(self._reduced, adjusted_reductions(self.problem, crossing, self.derives))
            return min([answer, *others], key=lambda one: len([*terms(one.formula)]) if one.formula else inf)
        return answer

    def _reduced(self, reduction: Reduction) -> Answer:
        """Each part is answered as a question of its own, and its steps follow the one that splits the question."""
        study, asked = self.study, Term.of(self.study)
        parts = [as_term(self.problem.calculus, part.term) for part in reduction.parts]
        answers = []
        for part in parts:
            query = Query(part.outcomes, part.do, part.given, part.selected)
            budget = structs.replace(self.budget, seconds=max(self.deadline.remaining, _GRACE_SECONDS))
            answers.append(
                solve(Study(study.diagram, study.data, query), budget, counterexample="never", steps=self.with_steps)
            )
            if answers[-1].formula is None:
                return Answer(Verdict.UNDECIDED, "Search", f"A formula exists, but {part} couldn’t be written down.")

        def starred(treatments: NodeSet) -> Names:
            return tuple(name for name in asked.do if treatments & study.diagram.graph.set_of([name]))

        def joined(formulas: Sequence[Formula]) -> Formula:
            if reduction.kind == "subtraction":
                return Subtraction(asked.do[0], *formulas)
            levels, kept = zip(reduction.parts, formulas, strict=True), (*asked.outcomes, *asked.responding)
            over = (name for part in parts[::-1] for name in part.outcomes if name not in kept)
            chain = summed(over, product(at_baseline(starred(part.baseline), one) for part, one in levels))
            return ratio(chain, summed(asked.outcomes, chain)) if reduction.kind == "rescaled" else chain

        formula = joined([answer.formula for answer in answers if answer.formula is not None])
        rule = Rule.SUBTRACTION if reduction.kind == "subtraction" else Rule.COUNTERFACTUAL
        steps = [Step(rule, asked, joined(parts)), *(step for one in answers for step in one.steps)]
        whole = all(answer.steps for answer in answers)
        method, reason = method_of_reduction(reduction, asked, study.query.effect)
        return Answer.worded(Verdict.DERIVABLE, method, reason, formula=formula, steps=tuple(steps) if whole else ())

    def _derived(self, finding: Way) -> Answer:
        try:
            derivation = Shortener(self.problem, self.deadline).shortest(finding)
        except (TooLongError, RecursionError):
            limits = f"{MAX_FACTORS:,} factors and {MAX_SYMBOLS:,} symbols"
            reason = f"A formula exists, but it is too large to write down (the limits are {limits})."
            return Answer(Verdict.UNDECIDED, "Search", reason)
        except TimeoutError:
            reason = f"A formula exists, but writing it down takes more than {self.budget.seconds:g} seconds."
            return Answer(Verdict.UNDECIDED, "Search", reason)
        asked = Term.asked(self.study.query)
        formula = derivation.formula
        method, reason = method_and_reason(derivation)
        try:
            steps = steps_of(derivation.proof, asked) if self.with_steps else []
        except (TooLongError, RecursionError):
            steps, reason = [], f"{reason} The derivation is too long to write out."
        if steps and formula != derivation.raw:
            steps.append(Step(Rule.SIMPLIFY, asked, formula))
        return Answer.worded(Verdict.DERIVABLE, method, reason, formula=formula, steps=tuple(steps))

    def _what_was_tried(self) -> str:
        problem, budget = self.problem, self.budget
        if not self.reached_the_searches:
            return f"The limit of {budget.seconds:g} seconds was reached before the district algorithm had finished."
        if problem.crossing:
            tried = "No way was found to split the question into parts that the data give."
        elif self.exhausted:
            tried = "Every derivation by do-calculus was tried, and none gives a formula."
        else:
            tried = "The standard criteria and the district algorithm found no formula"
            if self.widest_searched:
                tried += f", nor did a full search on the {self.widest_searched} variables nearest the question"
            too_large = megabytes_for(problem, problem.named) > budget.megabytes
            limit = f"{budget.megabytes:,} MB of memory" if too_large else f"{budget.seconds:g} seconds"
            tried += (
                f". A full search on all {problem.size} variables that matter needs more than the limit of {limit}."
            )
        if self.seek == "never":
            return f"{tried} No counterexample was sought, so it isn’t proved impossible."
        late = f" within {budget.seconds:g} seconds" if self.deadline.passed else ""
        return f"{tried} No counterexample was found{late} either, so it isn’t proved impossible."
