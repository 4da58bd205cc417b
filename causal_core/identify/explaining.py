"""A plain sentence for each step."""

from __future__ import annotations

from collections.abc import Iterable

from causal_core.diagram import Names
from causal_core.formula.tree import Formula, Ratio, Sum, Term, terms
from causal_core.steps import Rule, Step
from causal_core.vocabulary import PLAIN, Vocabulary, marked
from causal_core.words import MOST_NAMES, capitalised, few


def explain(step: Step, dataset_names: Names = (), vocabulary: Vocabulary = PLAIN) -> str:
    """Why a valid step holds, for a reader who doesn't know the rule. The step's `independence` says it exactly."""
    return vocabulary.worded(_wording(step, dataset_names))


def _wording(step: Step, dataset_names: Names) -> str:
    term, result = step.term, step.result
    outcomes = _named(term.outcomes)
    if isinstance(result, Term) and (sentence := _rewriting(step.rule, term, result, dataset_names)):
        return sentence
    parts, named = list(terms(result)), {*term.outcomes, *term.do, *term.given}
    others = _named(name for part in parts for name in (*part.outcomes, *part.given) if name not in named)
    match step.rule:
        case Rule.MARGINALISE:
            return f"Bring in {others}, and add up over all {_their(result)} values to leave {outcomes}."
        case Rule.TOTAL_PROBABILITY:
            return f"Work out {outcomes} within each level of {others}, and average by how common each level is."
        case Rule.ADJUSTMENT:
            return f"Adjusting for {others or 'nothing'} meets the adjustment criterion, so compare within its levels."
        case Rule.CONDITION:
            return f"The probability of {outcomes} given {_named(term.given)} is their joint probability, rescaled."
        case Rule.CHAIN:
            order = ", then ".join(_named(part.outcomes) for part in parts[::-1][:MOST_NAMES])
            more = ", and so on" if len(parts) > MOST_NAMES else ""
            return f"Take the outcomes in turn, each given the earlier ones: {order}{more}."
        case Rule.BAYES if isinstance(result, Ratio) and isinstance(result.bottom, Term):
            return "Bayes’ rule gives one joint probability in two ways, so any three of its terms give the fourth."
        case Rule.BAYES:
            turned = _named(parts[0].outcomes if parts[0].outcomes != term.outcomes else parts[1].outcomes)
            return f"How {turned} varies with {outcomes} is turned around by Bayes’ rule, and rescaled to add up to 1."
        case Rule.WEIGHTING:
            verb = "Multiply" if len(term.selected) > len(parts[0].selected) else "Divide"
            return (
                f"Comparing {_named(parts[1].outcomes)} among those selected and among everyone gives the chance of "
                f"being selected, up to a constant. {verb} by it, and rescale to add up to 1."
            )
        case Rule.COUNTERFACTUAL:
            star = "was in fact taken" if term.among_treated else "the mediators respond to"
            split = f"With {others} brought in, each factor" if others else "This"
            return (
                f"{split} depends on only one level of the treatment, so it is an ordinary probability. "
                f"A star marks the level that {star}."
            )
        case Rule.SUBTRACTION:
            return (
                f"{_named(term.do)} has two levels, and a star marks the one that was in fact taken. If all were given "
                f"the other, those who take that anyway would keep their {outcomes}. Take their part away, and divide "
                "by the share who are left. Where the two levels are the same, the answer is just what is observed."
            )
        case Rule.RECORDING:
            return (
                f"Take the units for which {outcomes} {'are' if len(term.outcomes) > 1 else 'is'} recorded, and count "
                "each for more, the smaller its chance of being recorded was."
            )
        case Rule.DISTRICTS:
            groups = few("{" + _named(part.outcomes) + "}" for part in parts)
            return (
                f"The groups {groups} share no hidden cause, so each is worked out alone, with its direct causes set."
            )
    return "Put the pieces together, drop needless conditions, cancel what cancels, and work out the sums that can be."


def _rewriting(rule: Rule, term: Term, result: Term, dataset_names: Names) -> str | None:
    outcomes = _named(term.outcomes)
    actions = _changed(term.do, result.do)
    kept = {*result.do, *result.given}.difference(actions)
    held = [name for name in (*term.do, *term.given) if name in kept]
    context = f"With {_named(held)} held fixed, " if held else ""
    match rule:
        case Rule.OBSERVATION:
            changed = [*map(marked, _changed(term.given, result.given))]
            if indicators := _changed(term.selected, result.selected):
                changed.append(f"being selected ({_named(indicators)})")
            adding = len(result.given + result.selected) > len(term.given + term.selected)
            claim = f"knowing {few(changed)}" if term.given != result.given else few(changed)
            sentence = f"{claim} says nothing about {outcomes}, so that can be {'added' if adding else 'dropped'}."
        case Rule.EXCHANGE:
            order = (
                "setting can be replaced by observing"
                if len(result.do) < len(term.do)
                else "observing is as good as setting"
            )
            sentence = f"no back-door path is open from {_named(actions)} to {outcomes}, so {order}."
        case Rule.ACTION:
            verb = "added" if len(result.do) > len(term.do) else "dropped"
            sentence = f"setting {_named(actions)} makes no difference to {outcomes}, so that can be {verb}."
        case Rule.TRANSPORT:
            here, there = _population(term.population), _population(result.population)
            sentence = f"nothing that differs between {here} and {there} bears on {outcomes}, so either will do."
        case Rule.READ if result.data is not None:
            name = f"“{dataset_names[result.data]}”" if dataset_names else f"dataset {result.data + 1}"
            return f"This can be estimated directly from {name}."
        case _:
            return None
    return context + sentence if context else capitalised(sentence)


def _named(names: Iterable[str]) -> str:
    return few(map(marked, names))


def _changed(before: Names, after: Names) -> list[str]:
    changed = set(before).symmetric_difference(after)
    return [name for name in (*before, *after) if name in changed]


def _population(name: str | None) -> str:
    return "the target population" if name is None else f"“{name}”"


def _their(result: Formula) -> str:
    top = result.top if isinstance(result, Ratio) else result
    return "its" if isinstance(top, Sum) and len(top.over) == 1 else "their"
