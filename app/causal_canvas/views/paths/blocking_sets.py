"""The sets that block every biasing path, with the options that experienced users look for."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Literal, TypeAlias

import htpy as h
from msgspec import structs

from causal_canvas.edits import Edit
from causal_canvas.edits.choice import Choose
from causal_canvas.edits.roles import SetConditioned
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.glossary import term
from causal_canvas.views.html import act, button, listed, remembered, section, spot, toggle, variable_chips
from causal_canvas.views.paths.parts import SEARCH_SECONDS, Slots, capped, disclosure, list_footer, slot_row
from causal_canvas.views.state import Described
from causal_core.annotations import Choice
from causal_core.answer import Verdict
from causal_core.criteria.adjustment import Adjustment
from causal_core.criteria.adjustment_flaws import Flaw
from causal_core.criteria.adjustment_routes import Wishes
from causal_core.criteria.adjustment_sets import AdjustmentSets, OptimalSet
from causal_core.criteria.adjustment_words import UNTRIED_ROWS, describe_data
from causal_core.data import Dataset, Query
from causal_core.diagram import Names
from causal_core.limits import Budget
from causal_core.listing import End, limited, split
from causal_core.remarks.adjusting import has_rival_datasets, with_pieced_weights
from causal_core.study import Study
from causal_core.vocabulary import Vocabulary

Listing: TypeAlias = Literal["minimal", "smallest", "optimal", "all"]

_LISTINGS: dict[Listing, tuple[str, str]] = {
    "minimal": ("Minimal", "Sets with no variable to spare."),
    "smallest": ("Smallest", "The sets with the fewest variables."),
    "optimal": ("Most precise", "The set that gives the narrowest interval in a large sample."),
    "all": ("All", "Every set that works, spare variables included."),
}
_FEW_SETS = 3
_LOOK_AHEAD = 12
"""So many sets are found before the shortest few are shown."""


class SetOptions(Slots, frozen=True):
    listing: Listing = "minimal"
    direct: bool = False
    required: Names = ()
    excluded: Names = ()
    count: int = _FEW_SETS


def render(context: Context) -> h.Node:
    study = context.study
    candidates = tuple(name for name in study.diagram.observed if name not in study.query.variables)
    options = context.state(SetOptions).settled({"required": candidates, "excluded": candidates})
    wishes = Wishes(options.required, options.excluded, options.direct and bool(study.query.do), context.dataset)
    count = capped(options.count)
    result = context.analyses.stream(_list_sets, study, wishes, options.listing, max(count, _LOOK_AHEAD))
    found, end = split(result.value)
    sets = sorted((one for one in found if isinstance(one, Adjustment)), key=lambda a: (not a.works, len(a.variables)))
    if len(sets) > count:
        sets, end = sets[:count], End(complete=False)
    elif end is None and not result.working:
        end = End(complete=False, timed_out=True)
    return section(
        term("adjustment set", _title(context, wishes)),
        [_no_set(context, one, wishes) for one in found if isinstance(one, Flaw)],
        bool(sets) and not sets[0].works and h.p(".muted")["These data support none, but more data would."],
        end is not None and not any(one.works for one in sets) and _elsewhere(context, wishes),
        bool(sets) and h.ul(".path-list", {"data-sets": True})[[h.li[_set_card(context, one)] for one in sets]],
        [_precision_note(one) for one in found if isinstance(one, OptimalSet)],
        wishes.direct and bool(sets) and _direct_note(),
        end is not None and end.untried and h.p(".muted")[f"{UNTRIED_ROWS} To judge any other set, condition on it."],
        list_footer(len(sets), end, "sets", lambda count: structs.replace(options, count=count), _FEW_SETS),
        _options(context, options, candidates),
    )


def _title(context: Context, wishes: Wishes) -> str:
    query, graph = context.study.query, context.study.diagram.graph
    if wishes.direct:
        title = "Sets that isolate the direct effect"
    elif not query.do:
        title = "Sets that carry the data to the target"
    elif graph.descendants(graph.set_of(query.do)) & graph.set_of((*query.given, *query.selected)):
        title = "Sets to adjust for"  # The question's own conditions may hold a path open.
    elif context.dataset is not None and _departs(context.study.data[context.dataset], query):
        title = "Sets to adjust for"  # A set may be needed though no biasing path is open.
    else:
        title = "Sets that block every biasing path"
    return f"{title}{_place(context)}"


def _departs(data: Dataset, query: Query) -> bool:
    """Whether the dataset was collected to answer another question."""
    return not ({*data.do, *data.given} <= {*query.do, *query.given} and {*query.selected} <= {*data.selected})


def _place(context: Context) -> str:
    named = context.dataset is not None and has_rival_datasets(context.study)
    return f" in “{context.document.dataset_names[context.dataset or 0]}”" if named else ""


def _elsewhere(context: Context, wishes: Wishes) -> h.Node:
    if context.dataset is None or len(context.study.datasets) < 2:
        return None
    other = context.analyses.value(_dataset_with_a_set, context.study, structs.replace(wishes, dataset=None)).value
    if other is None:
        return None
    return h.p[f"A set does work in “{context.document.dataset_names[other]}”. ", show_paths(context, other)]


def _dataset_with_a_set(study: Study, wishes: Wishes) -> int | None:
    sets = AdjustmentSets(study, wishes)
    return next((sets.judge(names).dataset for names in sets.minimal()), None)


def show_paths(context: Context, dataset: int | None) -> h.Node:
    card = context.document.cards[dataset or 0]
    return button("Show its paths", act(Described(card.id)), kind="link")


def flaw_spotlight(flaw: Flaw, vocabulary: Vocabulary) -> Spotlight:
    nodes, links = (flaw.path.nodes, flaw.path.links) if flaw.path else ((), ())
    return Spotlight(tuple(dict.fromkeys((*nodes, *flaw.blamed))), links, caption=vocabulary.worded(flaw.wording))


def choosing(context: Context, adjustment: Adjustment) -> Edit:
    """A set that answers the question becomes the answer. Any other is only tried out."""
    if adjustment.formula is None or adjustment.dataset is None or context.study.query.extensions:
        return SetConditioned(adjustment.variables)
    return Choose(Choice(adjustment.variables, context.document.cards[adjustment.dataset].id))


def _set_card(context: Context, adjustment: Adjustment) -> h.Node:
    document, edit = context.document, choosing(context, adjustment)
    applied = set(adjustment.variables) == set(document.conditioned)
    if isinstance(edit, Choose) and (choice := document.choice):
        applied &= choice.adjusted is not None and set(choice.adjusted) == set(adjustment.variables)
    return _card(adjustment, document.query, document.dataset_names, document.vocabulary, None if applied else edit)


@remembered
def _card(
    adjustment: Adjustment, query: Query, dataset_names: Names, vocabulary: Vocabulary, edit: Edit | None
) -> h.Node:
    names, applied = adjustment.variables, edit is None
    shown = listed(vocabulary.shown(names)) or "nothing"
    lit = Spotlight((*names, *query.variables), given=names, caption=f"Adjusting for {shown}")
    applying = {"aria-label": f"Apply: adjust for {shown}", **(act(edit) if edit else {})}
    return h.div({"class": "card set" + " active" * applied + " lacking" * (not adjustment.works)}, spot(lit))[
        h.div(".row.spread")[
            variable_chips(names, vocabulary) if names else h.span["No variable is needed"],
            button("Applied" if applied else "Apply", {"aria-disabled": "true"} if applied else applying, kind="link"),
        ],
        h.p(".muted")[describe_data(adjustment, query, dataset_names, vocabulary)],
    ]


def _no_set(context: Context, flaw: Flaw, wishes: Wishes) -> h.Element:
    answered = context.answer is not None and context.answer.verdict == Verdict.DERIVABLE
    steered, vocabulary = wishes.required or wishes.excluded, context.document.vocabulary
    return h.div(".card.set", {"data-no-set": True}, spot(flaw_spotlight(flaw, vocabulary)), tabindex=0)[
        h.p[h.strong[f"No set works{_place(context)}{' with these options' * bool(steered)}."]],
        h.p(".muted")[vocabulary.worded(flaw.wording)],
        answered and not steered and not wishes.direct and h.p["The formula above gets there another way."],
    ]


def _precision_note(optimal: OptimalSet) -> h.Element:
    return h.p(".muted")[
        "No other set gives a more precise estimate in a large sample."
        if optimal.proved
        else "This set is nearest the outcome, which tends to help precision. It isn’t proved best for this study."
    ]


def _direct_note() -> h.Element:
    return h.p(".muted")[
        "With these in a linear regression, the treatment’s coefficient is its ",
        term("direct effect"),
        ". That assumes linear effects. The verdict and the canvas still describe the total effect.",
    ]


def _options(context: Context, options: SetOptions, candidates: Names) -> h.Node:
    has_treatment, shown = bool(context.study.query.do), context.document.vocabulary.shown
    in_force = [
        options.listing != "minimal" and _LISTINGS[options.listing][0].lower(),
        options.direct and has_treatment and "direct effect",
        options.required and f"with {listed(shown(options.required))}",
        options.excluded and f"without {listed(shown(options.excluded))}",
    ]
    summary = "; ".join(part for part in in_force if part)
    header = h.div(".row.spread")[
        disclosure("Options", options),
        summary and button("Reset", act(SetOptions(shown=options.shown)), kind="link"),
    ]
    if not options.shown:
        return [header, summary and h.p(".muted")[f"Showing: {summary}."]]
    listings = [
        toggle(label, options.listing == listing, structs.replace(options, listing=listing, count=_FEW_SETS))
        for listing, (label, _) in _LISTINGS.items()
    ]
    effects = [
        toggle(label, options.direct == direct, structs.replace(options, direct=direct))
        for label, direct in (("Total effect", False), ("Direct effect", True))
    ]
    return [
        header,
        h.div(".card.stack")[
            h.div(".segmented", {"role": "group", "aria-label": "Which sets"})[listings],
            h.p(".muted")[_LISTINGS[options.listing][1]],
            has_treatment and h.div(".segmented", {"role": "group", "aria-label": "Which effect"})[effects],
            slot_row(context, options, "required", "Always use", candidates),
            slot_row(context, options, "excluded", "Never use", candidates),
        ],
    ]


def _list_sets(
    study: Study, wishes: Wishes, listing: Listing, limit: int
) -> Iterator[Adjustment | OptimalSet | Flaw | End]:
    sets = AdjustmentSets(study, wishes, Budget(SEARCH_SECONDS).start())
    if flaw := sets.flaw():
        yield from (flaw, End(complete=True))
        return
    if listing == "minimal" or (optimal := sets.optimal()) is None:
        names: Iterator[Names] = chain(sets.minimal(), sets.lacking())
    elif listing == "optimal":
        yield optimal
        names = iter([optimal.variables])
    else:
        names = sets.smallest() if listing == "smallest" else sets.all()
    judged = (with_pieced_weights(study, sets.judge(each)) for each in names)
    yield from limited(judged, limit, exhaustive=sets.exhaustive)
