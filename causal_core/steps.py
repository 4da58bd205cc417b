"""The one kind of step that every derivation is made of."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from enum import Enum

from msgspec import Struct

from causal_core.formula.tree import Formula, Term, substitute
from causal_core.readable import Readable
from causal_core.separation.independence import Independence


class Rule(Enum):
    """Why a step is allowed. The value is its name in the editor."""

    OBSERVATION = "Rule 1: add or drop an observation"
    EXCHANGE = "Rule 2: exchange an action and an observation"
    ACTION = "Rule 3: add or drop an action"
    TRANSPORT = "Change population"
    MARGINALISE = "Sum out"
    CONDITION = "Conditional probability"
    CHAIN = "Chain rule"
    TOTAL_PROBABILITY = "Condition and sum"
    BAYES = "Bayes’ rule"
    WEIGHTING = "Weight by the chance of selection"
    RECORDING = "Weight by the chance of being recorded"
    COUNTERFACTUAL = "Split by the treatment’s level"
    SUBTRACTION = "Subtract those who took it anyway"
    DISTRICTS = "Split into districts"
    ADJUSTMENT = "Adjustment criterion"
    READ = "Read from a dataset"
    SIMPLIFY = "Put together and simplify"


class Step(Readable, Struct, frozen=True):
    """`term` equals `result` by `rule`, given the `independence` that the rule needs, if it needs one."""

    rule: Rule
    term: Term
    result: Formula
    independence: Independence | None = None

    def __str__(self) -> str:
        return f"{self.term} = {self.result}  ({self.rule.value})"


def roles(term: Term) -> Hashable:
    """What identifies a term, whatever the order of its names and whether it has been read."""
    plain = frozenset(term.outcomes), frozenset(term.do), frozenset(term.given), frozenset(term.selected)
    return plain, term.population, term.among_treated, term.mediators, term.levels and frozenset(term.levels)


def worked_out(term: Term, steps: Sequence[Step]) -> Formula:
    """What the term becomes when each step in turn rewrites every unread occurrence of its own term."""
    values: dict[object, Formula] = {}

    def value(part: Term) -> Formula:
        return values.get(roles(part), part) if part.data is None else part

    for step in reversed(steps):
        values[roles(step.term)] = substitute(step.result, value)
    return value(term)
