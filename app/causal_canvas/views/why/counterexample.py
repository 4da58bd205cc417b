"""Why no: what stands in the way, and two worlds that the data can't tell apart."""

from __future__ import annotations

import json
from collections.abc import Iterator
from urllib.parse import quote

import htpy as h

from causal_canvas.analyses import Result
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.charts import chart
from causal_canvas.views.context import GRACE_SECONDS, Context, SealedAnswer, ViewState
from causal_canvas.views.formula import typeset
from causal_canvas.views.glossary import explained, term
from causal_canvas.views.html import act, button, section, spot, working
from causal_canvas.views.why import obstacles, witness
from causal_canvas.views.why.exhibit import Exhibit, WorldComparison
from causal_core.answer import Verdict
from causal_core.identify.stages import AMBIGUOUS
from causal_core.limits import NO_DEADLINE, Budget
from causal_core.models.explanation import explain_obstruction
from causal_core.remarks.counterfactuals import witness_remark, witness_worlds
from causal_core.remarks.verdicts import for_binary
from causal_core.study import Study
from causal_core.vocabulary import Vocabulary
from causal_core.words import few

_CHART_HEIGHT = 104
_REFIT_SECONDS = 2
_MORE_LEVELS = "If the treatment has more levels"


class TwoWorlds(ViewState, frozen=True):
    shown: bool = False


def render(context: Context) -> h.Node:
    answer = context.answer
    if answer is None or answer.verdict is Verdict.DERIVABLE:
        return None
    said = answer.reason_in(context.document.vocabulary)
    if answer.method == AMBIGUOUS:
        return section("Why it is undecided", h.p[said])
    if answer.verdict is not Verdict.IMPOSSIBLE:
        if answer.binary:
            return section(_MORE_LEVELS, h.p[said])
        return obstacles.smallest_part(context, term("obstruction", "Where the search gets stuck"))
    if recanting := witness_remark(context.document):
        found = recanting.nodes
        story = [h.p[sentence] for sentence in witness_worlds(context.document)]
        table, file = witness.units(context, found[0]), context.analyses.value(_witness_file, context.study).value
        download = file and _download(file)
        reason = h.p(spot(Spotlight(found)))[
            h.strong[explained(answer.method), ". "], f"{recanting} {recanting.advice}"
        ]
        return h.div(".why-not")[
            section("What stands in the way", reason), section("Two worlds", story, table, download)
        ]
    shown = exhibit_of(context) if context.state(TwoWorlds).shown else None
    worlds = None if shown is None else _worlds(context, shown.value) if shown.value else no_worlds(shown)
    theorem = not isinstance(answer, SealedAnswer) and h.p(".muted")[f"{answer.method}. {said}"]
    return h.div(".why-not")[
        (proviso := for_binary(answer)) is not None
        and section(_MORE_LEVELS, h.p[f"{proviso.headline}. {proviso.detail}"]),
        obstacles.render(context, lit=not (shown and shown.value)),
        section(term("counterexample", "Counterexample"), _toggle(context, worlds), theorem),
    ]


def exhibit_of(context: Context) -> Result[Exhibit | None]:
    known, seconds = context.answer if isinstance(context.answer, SealedAnswer) else None, context.search_seconds
    labels = context.document.vocabulary.labels_only
    return context.analyses.value(_exhibit, context.study, known, seconds, labels, seconds=seconds + GRACE_SECONDS)


def no_worlds(shown: Result[Exhibit | None]) -> h.Node:
    missing = "No small pair of worlds was found in the time allowed. The verdict rests on the theorem."
    return working("Building two worlds…") if shown.working else h.p(".muted")[shown.problem or missing]


def _toggle(context: Context, worlds: h.Node) -> h.Node:
    shown = context.state(TwoWorlds).shown
    label = "Hide the two worlds" if shown else "Show the two worlds"
    return [
        h.p[
            "Two worlds can both fit your diagram and give exactly the same data, yet have different answers. ",
            "No amount of these data could tell which one you live in.",
            bool(context.answer and context.answer.if_binary) and " Their treatment has three levels.",
        ],
        h.div(".row")[button(label, act(TwoWorlds(not shown)), {"aria-expanded": str(shown).lower()})],
        worlds,
    ]


def _worlds(context: Context, shown: Exhibit) -> h.Element:
    lit = obstacles.obstruction_spotlight(shown.obstruction.diagram, context.study.diagram)
    obstruction = explain_obstruction(shown.obstruction, context.study, context.document.vocabulary)
    return h.div(".stack", {"data-counterexample": True}, spot(lit, pinned=True))[
        h.p[f"They are built on the part that is lit. {obstruction}"],
        h.div(".row.chart-key")[h.span(".world-a")["World A"], h.span(".world-b")["World B"]],
        _datasets(context, shown),
        _figure(context, "answer", "The answer", "differs", shown.answer, shown.difference),
        h.p(".muted")[
            "Each pair of bars is one probability. ",
            len(shown.part.diagram.order) < len(context.study.diagram.order)
            and "The diagram’s other variables are coin tosses in both worlds. ",
            "Both worlds were checked against the whole diagram and every dataset.",
        ],
        _download(shown.file),
    ]


def _download(file: str) -> h.Element:
    address = f"data:application/json;charset=utf-8,{quote(file)}"
    return h.div(".row")[h.a(".button", href=address, download="counterexample.json")["Download both worlds"]]


def _datasets(context: Context, shown: Exhibit) -> Iterator[h.Element]:
    names = {index: context.document.dataset_names[index] for index in context.study.datasets}
    for place, comparison in enumerate(shown.datasets):
        index, pattern = comparison.term.data, comparison.term.levels
        assert index is not None
        lacking = [name for name, r in shown.part.data[index].missing.items() if (r, 0) in pattern]
        rows = (
            f", rows without {few(context.document.vocabulary.shown(lacking))}"
            if lacking
            else ", complete rows"
            if pattern
            else ""
        )
        cut = f"The {comparison.shown} likeliest of its {comparison.cells} cells; the others match too."
        note = cut if comparison.shown < comparison.cells else ""
        yield _figure(context, f"dataset-{place}", names[index] + rows, "the same", comparison, note)
    drawn = {comparison.term.data for comparison in shown.datasets}
    rest = [name for index, name in names.items() if index not in drawn]
    if rest := rest + ["the other patterns of missing values"] * shown.has_more_patterns:
        yield h.p(".muted")[f"Also the same in both worlds: {', '.join(rest)}."]


def _figure(context: Context, key: str, title: str, finding: str, comparison: WorldComparison, note: str) -> h.Element:
    tone = "same" if comparison.term.data is not None else "differs"
    return h.figure(".comparison")[
        h.figcaption[
            h.div(".row.spread")[h.strong(dir="auto")[title], h.span(f".finding.{tone}")[finding]],
            typeset(comparison.term, context.document),
        ],
        chart(key, "pairs", comparison.chart, _CHART_HEIGHT, f"{title} in the two worlds: {finding}. {note}"),
        comparison.axis and h.p(".axis-title")[f"Levels of {', '.join(comparison.axis)}"],
        note and h.p[note],
    ]


def _witness_file(study: Study) -> str | None:
    from causal_core.models.counterexample import counterexample_json, find_counterexample

    found = find_counterexample(study, NO_DEADLINE)
    return json.dumps(counterexample_json(found), ensure_ascii=False) if found else None


def _exhibit(study: Study, known: SealedAnswer | None, seconds: float, vocabulary: Vocabulary) -> Exhibit | None:
    from causal_canvas.views.why.counterexample_charts import exhibit
    from causal_core.models.counterexample import find_counterexample, with_different_effects

    found = known.opened().counterexample if known else find_counterexample(study, Budget(seconds).start())
    return exhibit(with_different_effects(study, found, Budget(_REFIT_SECONDS).start()), vocabulary) if found else None
