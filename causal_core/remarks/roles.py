"""Each variable's role in the question, and why the answer does or doesn't adjust for it."""

from __future__ import annotations

from msgspec import Struct

from causal_core.criteria.adjustment import Adjustment, judge_adjustment
from causal_core.diagram import Names
from causal_core.formula.tree import Formula
from causal_core.graph import NodeSet, neighbours
from causal_core.readable import Readable
from causal_core.remarks.usage import usage
from causal_core.study import Study

_MOST_JUDGED = 150
"""Each variable takes a test of the adjustment criterion."""


class VariableRole(Readable, Struct, frozen=True):
    """`adjusted` is None for the question's own variables, and where there is no formula."""

    name: str
    role: str
    adjusted: bool | None
    reason: str

    def __str__(self) -> str:
        return f"{self.name}: {self.role}{', adjusted for' if self.adjusted else ''}. {self.reason}"


def variable_roles(study: Study, formula: Formula | None) -> tuple[VariableRole, ...]:
    """The question's variables first, then those that are adjusted for, then the rest."""
    roles = _Roles(study, formula)
    found = (
        roles.of(name) for name in dict.fromkeys((*study.query.do, *study.query.variables, *study.diagram.variables))
    )
    return tuple(sorted(found, key=lambda each: (each.name not in study.query.variables, not each.adjusted)))


class _Roles:
    def __init__(self, study: Study, formula: Formula | None) -> None:
        self._study, self._answered = study, formula is not None
        self._graph = graph = study.diagram.graph
        query, datasets = study.query, study.datasets.values()
        treatments, outcomes = graph.set_of(query.do), graph.set_of(query.outcomes)
        self._before, self._after = graph.ancestors(treatments), graph.descendants(treatments)
        self._causes, self._effects = graph.ancestors(outcomes, ~treatments), graph.descendants(outcomes)
        self._selecting = graph.ancestors(
            graph.set_of(name for data in datasets for name in data.selected), ~treatments
        )
        self._recording = graph.ancestors(graph.set_of(n for data in datasets for n in data.recording()), ~treatments)
        self._latent = graph.set_of(study.diagram.latent)
        self._differing = {n for d in datasets if d.population for n in study.diagram.differences[d.population]}
        self._recorded = {name for data in datasets for name in data.covered}
        used = None if formula is None else usage(formula, study)
        self._used: Names = (*used.covariates, *used.mediators) if used else ()
        self._set: Adjustment | None = None
        if used and used.standardises and not query.extensions and len(study.diagram.variables) <= _MOST_JUDGED:
            adjustment = judge_adjustment(study, self._used)
            self._set = adjustment if adjustment.works else None

    def of(self, name: str) -> VariableRole:
        query, node = self._study.query, self._graph.set_of([name])
        for role, names, reason in (
            ("Treatment", query.compared or query.do, "Its levels are compared."),
            ("Held fixed", query.held, "It is set to one level in both arms."),
            ("Outcome", query.outcomes, "The question is about it."),
            ("Subgroup", query.given, "The question is asked within its levels."),
        ):
            if name in names:
                return VariableRole(name, role, None, reason)
        role, used = self._role(name, node), name in self._used
        if not self._answered:
            return VariableRole(name, role, None, self._unavailable(name))
        return VariableRole(name, role, used, self._why(name, node) if used else self._why_not(name, node))

    def _role(self, name: str, node: NodeSet) -> str:
        if self._confounds_unseen(node):
            main = f"{'Time-varying confounder' if node & self._after else 'Confounder'}, through a hidden cause"
        elif node & self._causes and node & self._after:
            main = "Time-varying confounder" if node & self._before else "Mediator"
        elif node & self._causes:
            main = "Confounder" if node & self._before else "Cause of the outcome"
        elif node & self._effects:
            main = "Effect of the outcome"
        elif node & self._before:
            main = "Cause of the treatment"
        elif node & self._after:
            main = "Effect of the treatment"
        elif node & (self._selecting | self._recording):
            main = "Other"
        else:
            joined = self._graph.parents[self._graph.index[name]].bit_count()
            joined += self._graph.spouses[self._graph.index[name]].bit_count()
            main = "Collider" if joined > 1 else "Other"
        further = {
            "latent": name in self._study.diagram.latent,
            "affects selection": node & self._selecting,
            "affects missingness": node & self._recording,
            "differs between populations": name in self._differing,
        }
        return "; ".join([main, *(words for words, applies in further.items() if applies)])

    def _confounds_unseen(self, node: NodeSet) -> bool:
        """Whether it causes only one of treatment and outcome, and shares a hidden cause with the other."""
        if node & self._before and not node & self._causes:
            other = self._causes
        elif node & self._causes and not node & (self._before | self._after):
            other = self._before
        else:
            return False
        hidden = self._graph.ancestors(node, self._latent)
        return not node & self._latent and bool((hidden | neighbours(self._graph.spouses, hidden)) & other)

    def _why(self, name: str, node: NodeSet) -> str:
        if self._set is None:
            if node & self._after & self._causes and not node & self._before:
                return "The effect is followed through it."
            if node & self._before & self._causes:
                return "It affects both treatment and outcome."
            if self._confounds_unseen(node):
                return "It blocks a back-door path through a hidden cause."
            return "The formula uses it to correct for bias."
        fewer = judge_adjustment(self._study, (other for other in self._used if other != name))
        if fewer.works:
            return "Not required, but may add precision." if node & self._causes else "Not required."
        if fewer.flaw and fewer.flaw.kind == "biasing":
            return "Needed to block a biasing path."
        return "Needed to carry the result to the target."

    def _why_not(self, name: str, node: NodeSet) -> str:
        if node & self._after & self._causes and not node & self._before:
            return "Adjusting would hide part of the effect."
        if lack := self._unavailable(name):
            return f"{lack} It isn’t required."
        if self._set is None:
            return "The answer holds without it."
        more = judge_adjustment(self._study, (*self._used, name))
        if more.flaw:
            return "Adjusting would add bias."
        if more.works and node & self._causes and not node & self._before:
            return "Not required, though it may add precision."
        return "Not required: the set blocks every biasing path."

    def _unavailable(self, name: str) -> str:
        if name in self._study.diagram.latent:
            return "It can’t be measured."
        return "" if name in self._recorded else "No dataset records it."
