"""The solver's stages, in their order: cheap and recognisable methods first, exhaustive search last.

`solver.solve` and `verdicts.Verdicts` both run this one list. A new stage is a function and a line in `STAGES`, which
names the extensions of a study (`Study.extensions`) that it covers. It is skipped for a study that has any other,
and the solver declines a study that no stage covers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple, TypeAlias

from causal_core.answer import Answer, Verdict
from causal_core.calculus.problem import AMONG_TREATED, MEDIATORS, MISSING, Problem
from causal_core.calculus.terms import Prob
from causal_core.data import decline
from causal_core.graph import NodeSet
from causal_core.identify.refutation.theorems import impossibility
from causal_core.identify.search.chains import Chain, find_chain
from causal_core.identify.search.districts import Districts, Split
from causal_core.identify.search.reduction import Reduction, find_reduction, subtraction
from causal_core.identify.search.saturation import Saturation
from causal_core.identify.search.scopes import QUICK_SECONDS, scopes_within, seconds_for
from causal_core.identify.search.weighting import weighted_split
from causal_core.limits import DEFAULT_BUDGET, Budget, Deadline
from causal_core.study import Study

Finding: TypeAlias = Answer | Reduction | Chain | Split | Saturation
"""An answer, or a way to a formula that has yet to be written down."""

Reports: TypeAlias = Iterable[str | Finding | None]
"""A sentence as slow work begins, and the outcome of each try. The first finding ends the search."""

AMBIGUOUS = "Ambiguous question"

_FIRST_LOOK_SHARE = 0.05
"""Of the budget, for a counterexample before the slow searches. Most are found well within it."""


class SolverAttempt:
    """One question on its way through the stages. What needs a whole study is left to a subclass."""

    def __init__(
        self, problem: Problem, deadline: Deadline, budget: Budget = DEFAULT_BUDGET, *, thorough: bool = True
    ) -> None:
        """Unless it is `thorough`, it starts no slow search."""
        self.problem, self.deadline, self.budget, self.thorough = problem, deadline, budget, thorough
        self._parts: dict[Prob, bool | None] = {}
        self.districts = Districts(problem, deadline)
        self.exhausted = False
        """Whether an exhaustive search of the whole problem has failed."""
        self.widest_searched = 0
        self.reached_the_searches = False

    def run(self) -> Iterator[str | Finding]:
        """A sentence as each slow stage begins, and last of all the finding, if there is one."""
        for stage in _stages_for(self.problem.extensions):
            if stage.beyond_search or not self.exhausted:
                for report in stage.run(self):
                    if report:
                        yield report
                        if not isinstance(report, str):
                            return

    def finding(self) -> Finding | None:
        return next((report for report in self.run() if not isinstance(report, str)), None)

    def verdict(self) -> bool | None:
        """Whether there is a formula. False rests on a theorem or an exhaustive search, and None is unknown."""
        finding = self.finding()
        if isinstance(finding, Answer):
            return {Verdict.DERIVABLE: True, Verdict.IMPOSSIBLE: False}.get(finding.verdict)
        return True if finding else False if self.exhausted else None

    def derives(self, term: Prob, *, thorough: bool = False) -> bool:
        """Whether the data give an ordinary term that the question is made of."""
        if term not in self._parts or (thorough and self._parts[term] is None):
            attempt = SolverAttempt(self.problem.about(term), self.deadline, self.budget, thorough=thorough)
            self._parts[term] = self.problem.gives(term) or attempt.verdict()
        return bool(self._parts[term])

    def by_name(self) -> Answer | None:
        return None

    def refuting(self, seconds: float, /) -> Reports:  # noqa: ARG002
        return ()

    @cached_property
    def scopes(self) -> list[NodeSet]:
        """The sets of nodes to search exhaustively, smallest first."""
        scopes = scopes_within(self.problem, self.deadline.remaining, self.budget.megabytes)
        return [scope for scope in scopes if self.thorough or seconds_for(self.problem, scope) <= QUICK_SECONDS]

    def saturation(self, scope: NodeSet) -> Saturation:
        return Saturation.of(self.problem, scope)

    def search(self, scope: NodeSet) -> Saturation | None:
        problem, saturation = self.problem, self.saturation(scope)
        reached = saturation.reaches(problem.goal, self.deadline)
        if reached is False:
            self.exhausted = scope == problem.named
            self.widest_searched = (scope & ~problem.calculus.indicators).bit_count()
        return saturation if reached else None


def _ambiguity(attempt: SolverAttempt) -> Reports:
    problem = attempt.problem
    if problem.crossing and (fault := problem.crossing.fault(problem.calculus.graph)):
        yield Answer.worded(Verdict.UNDECIDED, AMBIGUOUS, fault)


def _named_criteria(attempt: SolverAttempt) -> Reports:
    yield attempt.by_name()


def _g_formula(attempt: SolverAttempt) -> Reports:
    problem = attempt.problem
    if problem.gaps or _is_treatment_over_time(problem):
        yield find_chain(problem, problem.goal, attempt.deadline)


def _is_treatment_over_time(problem: Problem) -> bool:
    """Whether a treatment affects another through some other variable."""
    do, graph = problem.goal.do, problem.calculus.graph
    return do.bit_count() > 1 and bool(graph.descendants(do) & graph.ancestors(do) & ~do)


def _districts(attempt: SolverAttempt) -> Reports:
    yield attempt.districts.plain_split(attempt.problem.goal)


def _theorems(attempt: SolverAttempt) -> Reports:
    yield impossibility(attempt.problem, attempt.deadline)


def _gluing(attempt: SolverAttempt) -> Reports:
    yield attempt.districts.glued_split(attempt.problem.goal)


def _propensities(attempt: SolverAttempt) -> Reports:
    yield attempt.districts.recovered_split(attempt.problem.goal)


def _reduction(attempt: SolverAttempt) -> Reports:
    if crossing := attempt.problem.crossing:
        attempt.reached_the_searches = not attempt.deadline.passed
        yield find_reduction(attempt.problem, crossing, attempt.derives)


def _subtraction(attempt: SolverAttempt) -> Reports:
    """Given the treatment's shares, the question and the total effect give each other, so they fail together too."""
    problem = attempt.problem
    if problem.crossing and (found := subtraction(problem.crossing)):
        effect, seen, shares = (part.term for part in found.parts)
        if attempt.derives(shares):
            derivable = attempt.derives(effect) and attempt.derives(seen)
            yield found if derivable else impossibility(problem.about(effect), attempt.deadline)


def _slow_reduction(attempt: SolverAttempt) -> Reports:
    problem = attempt.problem
    if problem.crossing and attempt.thorough and seconds_for(problem, problem.named) > QUICK_SECONDS:
        yield "Trying every derivation for each part of the question…"
        share = attempt.deadline.within(attempt.deadline.remaining / 2)
        yield find_reduction(problem, problem.crossing, partial(SolverAttempt(problem, share).derives, thorough=True))


def _quick_searches(attempt: SolverAttempt) -> Reports:
    attempt.reached_the_searches = not attempt.deadline.passed
    return (attempt.search(scope) for scope in attempt.scopes if seconds_for(attempt.problem, scope) <= QUICK_SECONDS)


def _selection_weights(attempt: SolverAttempt) -> Reports:
    """They come after the quick searches, whose formulas are shorter."""
    yield weighted_split(attempt.districts)


def _first_look(attempt: SolverAttempt) -> Reports:
    """Derivations and counterexamples take turns, since only one of the two can exist."""
    problem = attempt.problem
    if any(_slow_scopes(attempt)) or (problem.crossing and seconds_for(problem, problem.named) > QUICK_SECONDS):
        yield from attempt.refuting(
            min(_FIRST_LOOK_SHARE * attempt.budget.seconds, seconds_for(problem, problem.named))
        )


def _slow_searches(attempt: SolverAttempt) -> Reports:
    problem = attempt.problem
    for scope in _slow_scopes(attempt):
        count = (scope & ~problem.calculus.indicators).bit_count()
        part = f"{count} of the" if scope != problem.named else "the"
        yield f"Trying every derivation on {part} {problem.size} variables that matter…"
        yield attempt.search(scope)


def _slow_scopes(attempt: SolverAttempt) -> Iterator[NodeSet]:
    for scope in attempt.scopes:
        if QUICK_SECONDS < seconds_for(attempt.problem, scope) <= attempt.deadline.remaining:
            yield scope


def _counterexample(attempt: SolverAttempt) -> Reports:
    return attempt.refuting(attempt.budget.seconds)


class Stage(NamedTuple):
    """`beyond_search` if it can still decide once exhaustive search has failed. One that `needs_extension` has nothing
    to do for a plain study.
    """

    run: Callable[[SolverAttempt], Reports]
    covers: frozenset[str] = frozenset()
    beyond_search: bool = False
    needs_extension: bool = False


_ANY_DATA = frozenset({MISSING})
_ANY_STUDY = _ANY_DATA | {AMONG_TREATED, MEDIATORS}

STAGES = (
    Stage(_ambiguity, _ANY_STUDY, needs_extension=True),
    Stage(_named_criteria, _ANY_DATA),
    Stage(_g_formula, _ANY_DATA),
    Stage(_districts, _ANY_DATA),
    Stage(_theorems, _ANY_STUDY),
    Stage(_reduction, _ANY_STUDY, needs_extension=True),
    Stage(_subtraction, _ANY_DATA | {AMONG_TREATED}, needs_extension=True),
    Stage(_gluing, _ANY_DATA),
    Stage(_propensities, _ANY_DATA, needs_extension=True),
    Stage(_quick_searches, _ANY_DATA),
    Stage(_selection_weights, _ANY_DATA, beyond_search=True),
    Stage(_first_look, _ANY_STUDY),
    Stage(_slow_reduction, _ANY_STUDY, needs_extension=True),
    Stage(_slow_searches, _ANY_DATA),
    Stage(_counterexample, _ANY_STUDY, beyond_search=True),
)


def require_stage(study: Study) -> None:
    """Declines a study that no stage covers."""
    if study.extensions and not _stages_for(study.extensions):
        decline(min((study.extensions - stage.covers for stage in STAGES), key=len))


@cache
def _stages_for(extensions: frozenset[str]) -> list[Stage]:
    return [stage for stage in STAGES if extensions <= stage.covers and (extensions or not stage.needs_extension)]
