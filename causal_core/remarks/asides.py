"""What the data give though it wasn't asked: an odds ratio, or an instrument."""

from __future__ import annotations

from collections.abc import Iterator

from causal_core.criteria.instruments import Instrument, usable_instruments
from causal_core.criteria.odds_ratio import OddsRatio, biased_samples, is_sampled_by_outcome, odds_ratio
from causal_core.remarks.remark import Remark, Subject
from causal_core.study import Study
from causal_core.words import listed


def odds_ratio_of_interest(subject: Subject) -> OddsRatio | None:
    """It is of interest where a selected sample can't answer the question, and always in a case-control study."""
    study = subject.study
    if any((coding := subject.document.node(name).coding) and coding.continuous for name in study.query.outcomes):
        return None
    bears = any(subject.is_unanswered or is_sampled_by_outcome(study, position) for position in biased_samples(study))
    return subject.compute(odds_ratio, study) if bears else None


def odds_ratio_note(subject: Subject) -> Iterator[Remark]:
    if subject.answer and (found := odds_ratio_of_interest(subject)):
        recovered = "can still be recovered" if subject.is_unanswered else "can be recovered too"
        within = f", within levels of {listed(subject.document.vocabulary.shown(found.within))}" if found.within else ""
        meaning = "It is causal." if found.causal else "It is an association, and may not be the effect."
        yield Remark("odds-ratio", f"The odds ratio {recovered}{within}.", meaning)


def usable_instrument(subject: Subject) -> Instrument | None:
    """An instrument that a dataset can use, for a question that has no formula."""
    return subject.compute(_first_instrument, subject.study) if subject.is_unanswered else None


def instrument_note(subject: Subject) -> Iterator[Remark]:
    if found := usable_instrument(subject):
        vocabulary = subject.document.vocabulary
        within = f" within levels of {listed(vocabulary.shown(found.given))}" if found.given else ""
        caveat = "It can give an effect only with an extra assumption, such as linearity."
        yield Remark("instrument", f"{vocabulary.label(found.name)} is an instrument{within}.", caveat)


def _first_instrument(study: Study) -> Instrument | None:
    return next(usable_instruments(study), None)
