"""What the data still give when selection or confounding is in the way: an odds ratio, a conditional, an instrument."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import htpy as h

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.formula import typeset
from causal_canvas.views.glossary import term
from causal_canvas.views.html import act, button, section, spot, working
from causal_canvas.views.state import OpenTab
from causal_core.answer import Verdict
from causal_core.criteria.instruments import EXTRA_ASSUMPTION, Instrument, instruments
from causal_core.criteria.odds_ratio import OddsRatio, biased_samples, is_sampled_by_outcome, odds_ratio
from causal_core.criteria.recovery import is_observational, recoverability, recoverable_about
from causal_core.formula.tree import Term
from causal_core.separation.listing import End, limited, split
from causal_core.study import Study
from causal_core.words import listed

_MOST_INSTRUMENTS = 20
_MOST_DISTRIBUTIONS = 6


def notes(context: Context) -> h.Node:
    """What users must be told without asking, beside the verdict."""
    if context.answer is None:
        return None
    lines = {"odds-ratio": _odds_ratio_note(context), "instrument": _instrument_note(context)}
    return [
        h.p(".card.aside", {"data-note": kind})[line, " ", button("See how", act(OpenTab("why")), kind="link")]
        for kind, line in lines.items()
        if line
    ]


def _unanswered(context: Context) -> bool:
    return context.answer is not None and context.answer.verdict is not Verdict.DERIVABLE


def _case_control(study: Study) -> bool:
    return any(is_sampled_by_outcome(study, position) for position in biased_samples(study))


def _odds_ratio(context: Context) -> OddsRatio | None:
    study = context.study
    bears = _case_control(study) or (_unanswered(context) and next(biased_samples(study), None) is not None)
    return context.analyses.value(odds_ratio, study).value if bears else None


def _odds_ratio_note(context: Context) -> h.Node:
    found = _odds_ratio(context)
    if found is None:
        return None
    opening = [
        "The ",
        term("odds ratio"),
        " can still be recovered" if _unanswered(context) else " can be recovered too",
    ]
    within = f", within levels of {listed(found.within)}" if found.within else ""
    return [
        h.strong[opening],
        f"{within}. ",
        "It is causal." if found.causal else "It is an association, not an effect.",
    ]


def odds_ratio_section(context: Context) -> h.Node:
    found, document = _odds_ratio(context), context.document
    if found is None:
        return None
    exposure, outcome, within = found.exposure, found.outcome, listed(found.within)
    name = document.dataset_names[found.term.data or 0]
    if not found.causal:
        meaning = f"It describes how {exposure} and {outcome} go together. It needn’t be the effect of {exposure}."
    elif within:
        meaning = (
            f"It is the causal odds ratio within each level of {within}. The one for everyone together can differ."
        )
    else:
        meaning = f"No back-door path is open, so it is the causal odds ratio of {exposure} on {outcome}."
    return section(
        term("odds ratio", "The odds ratio"),
        h.div(".card.stack", {"data-odds-ratio": "causal" if found.causal else "associational"})[
            h.p[
                f"The odds ratio of {exposure} and {outcome}{within and f', within levels of {within},'} ",
                f"is the same in “{name}” as in the target population:",
            ],
            h.div(".equation")[typeset(found.formula, document)],
            h.p(".muted")[
                "A prime (′) marks the level that is compared with. ",
                f"Any one level of {listed(found.helpers)} will do." if found.helpers else None,
            ],
            h.p[meaning],
            h.ul(".claims")[
                [
                    h.li(spot(Spotlight.of_independence(claim, document.diagram)), tabindex=0)[
                        f"Conditioning on {listed(claim.right)} leaves it unchanged: ",
                        f"given {listed(claim.given)}, that says nothing about {listed(claim.left)}.",
                    ]
                    for claim in found.reasons
                ]
            ],
        ],
    )


def sample_sections(context: Context) -> Iterator[h.Element]:
    """For each selected sample that holds the outcome, what it gives with no other data."""
    study, document = context.study, context.document
    outcomes = study.query.outcomes
    for position, dataset in study.datasets.items():
        if is_observational(dataset) and dataset.selected and set(outcomes) <= set(dataset.measured):
            result = context.analyses.stream(_recoverable, study, position)
            found, end = split(result.value)
            body: h.Node
            if found:
                body = [
                    h.p(".muted")[
                        "These are the same in the sample as in the target population, and so are their parts."
                    ],
                    h.ul(".claims")[[_distribution(context, position, each) for each in found]],
                    h.p(".muted")[f"Only the first {len(found)} are listed."] if end and not end.complete else None,
                ]
            elif end:
                lit = Spotlight.of_independence(recoverability(study, position, outcomes), study.diagram)
                body = h.p(".card", spot(lit), tabindex=0)[
                    f"No measured variables separate {listed(outcomes)} from selection, ",
                    "so this sample alone gives its distribution in no subgroup of the target population.",
                ]
            else:
                body = working() if result.working else h.p(".muted")[result.problem]
            title = (
                f"From “{document.dataset_names[position]}” alone" if len(study.data) > 1 else "From the sample alone"
            )
            yield section(title, h.div(".stack", {"data-recoverable": position})[body])


def _recoverable(study: Study, position: int) -> Iterator[Term | End]:
    return limited(recoverable_about(study, position, study.query.outcomes), _MOST_DISTRIBUTIONS)


def _distribution(context: Context, position: int, found: Term) -> h.Element:
    claim = recoverability(context.study, position, found.outcomes, found.given)
    return h.li(spot(Spotlight.of_independence(claim, context.study.diagram)), tabindex=0)[
        typeset(Term(found.outcomes, given=found.given), context.document)
    ]


def _first_instrument(study: Study) -> Instrument | None:
    return next((each for each in islice(instruments(study), 1) if each.dataset is not None), None)


def _instrument_note(context: Context) -> h.Node:
    found = context.analyses.value(_first_instrument, context.study).value if _unanswered(context) else None
    if found is None:
        return None
    within = f" within levels of {listed(found.given)}" if found.given else ""
    return [
        h.strong[f"{found.name} is an ", term("instrument")],
        f"{within}. It can give an effect only with an extra assumption, such as linearity.",
    ]


def _instruments(study: Study) -> Iterator[Instrument | End]:
    return limited(instruments(study), _MOST_INSTRUMENTS)


def instruments_section(context: Context) -> h.Node:
    if not context.study.query.do:
        return None
    found, end = split(context.analyses.stream(_instruments, context.study).value)
    if not found:
        return None
    body = [
        h.ul(".claims")[[_instrument(context, each) for each in found]],
        h.p(".muted")[f"Only the first {len(found)} are listed."] if end and not end.complete else None,
        h.p(".muted")[EXTRA_ASSUMPTION],
    ]
    if not _unanswered(context):
        body = [h.details[h.summary["Not needed here, but available"], h.div(".stack")[body]]]
    return section(term("instrument", "Instruments"), body)


def _instrument(context: Context, found: Instrument) -> h.Element:
    path, claim = found.relevance, found.exclusion
    caption = f"{found.name} is tied to {listed(claim.right)} only through {path.nodes[-1]}"
    lit = Spotlight(
        (*path.nodes, *claim.right), path.links, claim.given, claim.cut_links(context.study.diagram), caption=caption
    )
    if found.dataset is None:
        data = "None of your datasets can use it."
    else:
        selected = set(context.study.data[found.dataset].selected) - set(context.study.query.selected)
        data = f"In “{context.document.dataset_names[found.dataset]}”{', for those selected' if selected else ''}."
    return h.li({"data-instrument": found.name}, spot(lit), tabindex=0)[
        h.strong(dir="auto")[found.name],
        f", within levels of {listed(found.given)}" if found.given else None,
        h.p(".muted")[f"{path}. {data}"],
    ]
