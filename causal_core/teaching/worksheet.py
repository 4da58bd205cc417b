"""A derivation by hand: the student's moves replayed and checked, and a hint for the next."""

from __future__ import annotations

from collections.abc import Sequence

import msgspec
from msgspec import Struct, structs

from causal_core.data import Query
from causal_core.formula.tree import Formula, Term, substitute, terms
from causal_core.identify.checking import Check, check_step, unreadable
from causal_core.identify.solver import solve
from causal_core.limits import Budget
from causal_core.readable import Readable
from causal_core.rules import make_step
from causal_core.steps import Rule, Step, roles
from causal_core.study import Study
from causal_core.teaching.moves import StudentMove, attempt, options, term_at

MOST_MOVES = 60
_HINT_BUDGET = Budget(seconds=3)


class Line(Struct, frozen=True):
    """A step that was tried on the term at `position`, and the whole formula that it leads to."""

    position: int
    step: Step
    check: Check
    formula: Formula


class Worksheet(Readable, Struct, frozen=True):
    """`lines` are the accepted steps. If the last move was refused, it is `refused` instead."""

    study: Study
    lines: tuple[Line, ...] = ()
    refused: Line | None = None

    @classmethod
    def after(cls, study: Study, moves: Sequence[StudentMove]) -> Worksheet:
        sheet = cls(study)
        for move in moves[:MOST_MOVES]:
            if sheet.refused or not sheet._can_try(move):
                break
            step, formula = attempt(sheet.formula, move, study.diagram)
            line = Line(move.position, step, check_step(step, study), formula)
            sheet = cls(study, (*sheet.lines, line)) if line.check.accepted else cls(study, sheet.lines, line)
        return sheet

    @property
    def formula(self) -> Formula:
        return self.lines[-1].formula if self.lines else Term.asked(self.study.query)

    @property
    def finished(self) -> bool:
        return all(term.data is not None for term in terms(self.marked(self.formula)))

    def __str__(self) -> str:
        lines = [str(Term.asked(self.study.query)), *(f"= {line.formula}" for line in self.lines)]
        return "\n".join((*lines, str(self.refused.check)) if self.refused else lines)

    def marked(self, formula: Formula) -> Formula:
        """The formula with each term that a dataset can supply marked as read from it."""
        return substitute(formula, self._read)

    def hint(self) -> StudentMove | None:
        """The solver's next step on the first term that needs one, or None if it sees no way on from here."""
        # Earlier terms' derivations take precedence, so that following hints never goes in a circle.
        known: dict[object, Step] = {}
        for formula in (Term.asked(self.study.query), *(line.formula for line in self.lines)):
            for term in terms(self.marked(formula)):
                if term.data is None and roles(term) not in known:
                    known = {roles(step.term): step for step in self._derivation(term)[::-1]} | known
        for position, term in enumerate(terms(self.marked(self.formula))):
            if term.data is None:
                step = known.get(roles(term))
                return StudentMove(position, None, step=structs.replace(step, term=term)) if step else None
        return None

    def _derivation(self, term: Term) -> list[Step]:
        study, at_home = self.study, structs.replace(term, population=None)
        going_home = make_step(Rule.TRANSPORT, term, at_home, study.diagram)
        if term.population and not check_step(going_home, study).accepted:
            return []
        query = Query(term.outcomes, term.do, term.given, term.selected)
        answer = solve(Study(study.diagram, study.data, query), _HINT_BUDGET, counterexample="never")
        steps = [step for step in answer.steps if step.rule not in (Rule.READ, Rule.SIMPLIFY)]
        return [*steps, going_home] if term.population and answer.steps else steps

    def _read(self, term: Term) -> Term:
        readable = (index for index in self.study.datasets if not unreadable(term, index, self.study))
        return structs.replace(term, data=next(readable, None))

    def _can_try(self, move: StudentMove) -> bool:
        formula = self.formula
        if not 0 <= move.position < len(list(terms(formula))):
            return False
        if move.step:
            return move.step.term == term_at(formula, move.position)
        return move.kind is not None and move.name in options(formula, move.position, move.kind, self.study.diagram)


def encoded_moves(moves: Sequence[StudentMove]) -> str:
    return msgspec.json.encode(moves).decode()


def decoded_moves(text: str) -> tuple[StudentMove, ...]:
    try:
        return msgspec.json.decode(text, type=tuple[StudentMove, ...])
    except msgspec.DecodeError:
        return ()
