"""A plain sentence for each step."""

from __future__ import annotations

from collections.abc import Iterable

from causal_core.diagram import Names
from causal_core.formula.tree import Formula, Ratio, Sum, Term, terms
from causal_core.steps import Rule, Step
from causal_core.words import listed

_MOST_NAMES = 6


def explain(step: Step, dataset_names: Names = ()) -> str:
    """Why a valid step holds, for a reader who doesn't know the rule. The step's `independence` says it exactly."""
    term, result = step.term, step.result
    outcomes = _few(term.outcomes)
    if isinstance(result, Term) and (sentence := _rewriting(step.rule, term, result, dataset_names)):
        return sentence
    parts = list(terms(result))
    others = _few(name for part in parts for name in (*part.outcomes, *part.given) if name not in _named(term))
    match step.rule:
        case Rule.MARGINALISE:
            return f"Bring in {others}, and add up over all {_their(result)} values to leave {outcomes}."
        case Rule.TOTAL_PROBABILITY:
            return f"Work out {outcomes} within each level of {others}, and average by how common each level is."
        case Rule.ADJUSTMENT:
            return f"Adjusting for {others or 'nothing'} meets the adjustment criterion, so compare within its levels."
        case Rule.CONDITION:
            return f"The probability of {outcomes} given {_few(term.given)} is their joint probability, rescaled."
        case Rule.CHAIN:
            order = ", then ".join(_few(part.outcomes) for part in parts[::-1][:_MOST_NAMES])
            more = ", and so on" if len(parts) > _MOST_NAMES else ""
            return f"Take the outcomes in turn, each given the earlier ones: {order}{more}."
        case Rule.BAYES:
            turned = _few(parts[0].outcomes if parts[0].outcomes != term.outcomes else parts[1].outcomes)
            return f"How {turned} varies with {outcomes} is turned around by Bayes' rule, and rescaled to add up to 1."
        case Rule.DISTRICTS:
            groups = _few("{" + _few(part.outcomes) + "}" for part in parts)
            return (
                f"The groups {groups} share no hidden cause, so each is worked out alone, with its direct causes set."
            )
    return "Put the pieces together, drop needless conditions, cancel what cancels, and work out the sums that can be."


def _rewriting(rule: Rule, term: Term, result: Term, dataset_names: Names) -> str | None:
    outcomes = _few(term.outcomes)
    held = [name for name in (*term.do, *term.given) if name in (*result.do, *result.given)]
    actions = _changed(term.do, result.do)
    held = [name for name in held if name not in actions]
    context = f"With {_few(held)} held fixed, " if held else ""
    match rule:
        case Rule.OBSERVATION:
            changed = _changed(term.given, result.given)
            changed += [f"being selected ({name})" for name in _changed(term.selected, result.selected)]
            adding = len(result.given + result.selected) > len(term.given + term.selected)
            claim = f"knowing {_few(changed)}" if term.given != result.given else _few(changed)
            sentence = f"{claim} says nothing about {outcomes}, so that can be {'added' if adding else 'dropped'}."
        case Rule.EXCHANGE:
            order = (
                "setting can be replaced by observing"
                if len(result.do) < len(term.do)
                else "observing is as good as setting"
            )
            sentence = f"no back-door path is open from {_few(actions)} to {outcomes}, so {order}."
        case Rule.ACTION:
            verb = "added" if len(result.do) > len(term.do) else "dropped"
            sentence = f"setting {_few(actions)} makes no difference to {outcomes}, so that can be {verb}."
        case Rule.TRANSPORT:
            here, there = _population(term.population), _population(result.population)
            sentence = f"nothing that differs between {here} and {there} bears on {outcomes}, so either will do."
        case Rule.READ if result.data is not None:
            name = f"“{dataset_names[result.data]}”" if dataset_names else f"dataset {result.data + 1}"
            return f"This can be estimated directly from {name}."
        case _:
            return None
    return context + sentence if context else sentence[0].upper() + sentence[1:]


def _named(term: Term) -> Names:
    return (*term.outcomes, *term.do, *term.given)


def _changed(before: Names, after: Names) -> list[str]:
    return [name for name in (*before, *after) if (name in before) != (name in after)]


def _population(name: str | None) -> str:
    return "the target population" if name is None else f"“{name}”"


def _their(result: Formula) -> str:
    top = result.top if isinstance(result, Ratio) else result
    return "its" if isinstance(top, Sum) and len(top.over) == 1 else "their"


def _few(names: Iterable[str]) -> str:
    unique = list(dict.fromkeys(names))
    if len(unique) > _MOST_NAMES:
        unique[_MOST_NAMES - 1 :] = [f"{len(unique) - _MOST_NAMES + 1} others"]
    return listed(unique)
