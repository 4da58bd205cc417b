"""The one kind of step that every derivation is made of."""

from __future__ import annotations

from enum import Enum

from msgspec import Struct

from causal_core.formula.tree import Formula, Term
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
    DISTRICTS = "Split into districts"
    ADJUSTMENT = "Adjustment criterion"
    READ = "Read from a dataset"
    SIMPLIFY = "Put together and simplify"


class Step(Struct, frozen=True):
    """`term` equals `result` by `rule`, given the `independence` that the rule needs, if it needs one."""

    rule: Rule
    term: Term
    result: Formula
    independence: Independence | None = None
