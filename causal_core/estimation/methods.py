"""How an estimate was made, and how far to trust it, in sentences."""

from __future__ import annotations

from collections.abc import Iterator

from causal_core.diagram import Names
from causal_core.estimation import sensitivity
from causal_core.estimation.results import Estimate, FittedModel, Support
from causal_core.vocabulary import PLAIN, Vocabulary
from causal_core.words import listed


def described(estimate: Estimate, dataset_names: Names) -> Iterator[str]:
    """What to read after the numbers."""
    if not estimate.comparisons:
        return
    yield from (support_words(support, dataset_names) for support in estimate.support)
    if strength := estimate.comparisons[0].sensitivity:
        yield sensitivity.in_words(strength)
    yield methods_paragraph(estimate, dataset_names)


def support_words(support: Support, dataset_names: Names) -> str:
    group = f", with {support.group}" if support.group else ""
    group += f" (for {support.arm})" * bool(support.arm)
    return (
        f"{dataset_names[support.dataset]}{group}: {support.people:,} people, worth {support.effective:,.0f} once "
        f"weighted. One carries at most {max(support.largest, 0.001):.1%}."
    )


def methods_paragraph(estimate: Estimate, dataset_names: Names, vocabulary: Vocabulary = PLAIN) -> str:
    """The data, the models and the intervals, for a paper."""
    sizes = listed(
        f"{dataset_names[index]} ({'known shares' if people is None else f'n = {people:,}'})"
        for index, people in estimate.people
    )
    models = [*dict.fromkeys(_model_words(model, dataset_names, vocabulary) for model in reversed(estimate.models))]
    sentences = [f"The formula was estimated from {sizes} by iterated conditional expectations: {'; '.join(models)}."]
    fitted = [model for model in estimate.models if model.form != "cells" and model.on]
    if any(model.curved or len(model.on) > 1 for model in fitted):
        terms = ["natural cubic splines of the continuous variables"] * any(model.curved for model in fitted)
        which = (
            "every pair of variables" if all(m.every_pair for m in fitted) else "the variables with the fewest levels"
        )
        terms += [f"products of {which}"] * any(len(model.on) > 1 for model in fitted)
        sentences.append(f"The regressions held {listed(terms)}, under a ridge penalty set by marginal likelihood.")
    if any(model.weighted and model.curved for model in fitted):
        everywhere = all(model.weighted for model in fitted)
        sentences.append(
            "Residuals were added back with inverse-probability weights from logistic models with the same terms"
            + (", which makes the estimate doubly robust." if everywhere else ", where a step has such weights.")
        )
    sentences.append("The 95% intervals come from the influence function, and count the sampling of every dataset.")
    return " ".join(sentences)


def result_sentence(estimate: Estimate) -> str:
    def words() -> Iterator[str]:
        for comparison in estimate.comparisons:
            arms = listed(f"{arm.mean}{arm.label and f' with {arm.label}'}" for arm in comparison.arms)
            difference = f", a difference of {comparison.result}" * (len(comparison.arms) > 1)
            ratio = f" and a ratio of {comparison.ratio}" if comparison.ratio else ""
            yield f"{comparison.title} (95% interval): {arms}{difference}{ratio}."

    return " ".join(words())


def _model_words(model: FittedModel, dataset_names: Names, vocabulary: Vocabulary) -> str:
    source, on = dataset_names[model.dataset], listed(vocabulary.labelled(model.on))
    if not model.of:
        return f"a logistic model of which dataset a row is from, given {on}"
    within = f", within levels of {listed(vocabulary.labelled(model.within))}" if model.within else ""
    of = listed(vocabulary.labelled(model.of))
    if not model.on:
        return f"the {'shares of' if model.chance else 'mean over'} {of} in {source}{within}"
    if model.form == "cells":
        return f"the {'shares of' if model.chance else 'means over'} {of} in each stratum of {on} in {source}{within}"
    response = of if model.chance or model.innermost else f"the fitted values, which vary with {of},"
    return f"a {model.form} regression of {response} on {on} in {source}{within}"
