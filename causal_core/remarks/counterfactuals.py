"""What the other kinds of question assume, and what a latent treatment or outcome leaves of a question."""

from __future__ import annotations

from collections.abc import Iterator

from causal_core.answer import Verdict
from causal_core.calculus.crossing import crosses_worlds, sides, witnesses
from causal_core.description import asked_latents
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.formula.contrasts import LEADS, NAMES
from causal_core.formula.tree import Term
from causal_core.graph import neighbours
from causal_core.identify.refutation.theorems import RECANTING_DISTRICT, witness_words
from causal_core.remarks.remark import Remark, Subject
from causal_core.study import Study
from causal_core.words import few, listed


def untestable(subject: Subject) -> Iterator[Remark]:
    query = subject.study.query
    if not query.extensions or subject.answer is None or subject.answer.best.formula is None:
        return
    if query.mediators and not crosses_worlds(subject.study.diagram, query):
        return
    shown = subject.document.vocabulary.shown
    x, y, m = few(shown(query.do)), few(shown(query.outcomes)), few(shown(query.mediators))
    if query.mediators:
        headline = "This rests on an assumption that no experiment can check."
        detail = (
            f"Among people alike in what is adjusted for, what {m} would be under one level of {x} must be unrelated "
            f"to how {y} would respond under the other. Nobody is ever seen under both."
        )
    else:
        headline = f"Randomising {x} alone can’t check this effect."
        detail = (
            "A trial doesn’t show who would have taken the treatment unprompted. The answer trusts the diagram, and "
            f"assumes that the treatment does the same to {y} whether it is chosen or assigned."
        )
    yield Remark("untestable", headline, detail, nodes=(*query.do, *query.mediators, *query.outcomes))


def no_path(subject: Subject) -> Iterator[Remark]:
    """The verdict is on the outcome in each arm, so it can be a “no” where their difference is plainly zero."""
    if not subject.is_unanswered or not (query := subject.study.query).do:
        return
    graph, shown = subject.study.diagram.graph, subject.document.vocabulary.shown
    treatments, outcomes, mediators = map(graph.set_of, (query.do, query.outcomes, query.mediators))
    # Within levels of what the treatment affects, the arms are different people.
    if graph.descendants(treatments) & graph.set_of((*query.given, *query.selected)):
        return
    direct, indirect = sides(graph, treatments, mediators, outcomes)
    if neighbours(graph.children, graph.set_of(query.compared)) & (indirect if query.effect == "indirect" else direct):
        return
    way = "through" if query.effect == "indirect" else "around"
    by = f" {way} {few(shown(query.mediators or query.held))}" * (query.effect in LEADS)
    yield Remark(
        "no-path",
        f"The diagram itself says that the {NAMES[query.effect]} is zero.",
        f"No causal path leads from {few(shown(query.compared))} to {few(shown(query.outcomes))}{by}. The verdict is "
        "about the outcome’s distribution, which is then the same in both arms.",
    )


def two_levels(subject: Subject) -> Iterator[Remark]:
    query, answer = subject.study.query, subject.answer
    if query.among_treated and answer and answer.method == RECANTING_DISTRICT and answer.if_binary != Verdict.DERIVABLE:
        x, y = (few(subject.document.vocabulary.shown(names)) for names in (query.do[:1], query.outcomes))
        yield Remark(
            "two-levels",
            f"If {x} has only two levels, more data could answer it.",
            f"It follows by subtraction from the total effect and a survey of {x} and {y}.",
            "The plans are under Design.",
        )


def responding_conditions(subject: Subject) -> Iterator[Remark]:
    study, shown = subject.study, subject.document.vocabulary.shown
    if subject.answer and subject.answer.formula is not None and (names := Term.of(study).responding):
        yield Remark(
            "responding",
            f"The treatment affects {few(shown(names))}, so the two arms aren’t the same people.",
            "Each arm is those who would be at that level under its own treatment, whatever they were in fact.",
            "For an effect within one group of people, ask within levels of what comes before the treatment.",
            nodes=names,
        )


def witness_remark(document: Document) -> Remark | None:
    """Why a recanting witness stands in the way, if there is one."""
    if not (found := witnesses(document.diagram, document.query)):
        return None
    shown, query, latent = document.vocabulary.shown, document.query, found[0] in document.diagram.latent
    witness = document.vocabulary.label(found[0])
    reason, advice = witness_words(witness, shown(query.do), shown(query.mediators), latent=latent)
    return Remark("reason", reason, advice=advice, nodes=found)


def witness_worlds(document: Document) -> Names:
    """Two worlds that no experiment tells apart, though they differ on the question. Empty with no witness."""
    if not (found := witnesses(document.diagram, document.query)):
        return ()
    query, witness = document.query.with_names(document.vocabulary.labelled), document.vocabulary.label(found[0])
    y, m = listed(query.outcomes, "or"), listed(query.mediators, "or")
    if query.among_treated:
        passing = f"both to {y} and to the later treatment"
        ending = f"Then {y} always equals the later treatment that was taken in world A, and never in world B."
    elif query.outcomes[1:]:
        passing = f"both through {m} and around, and the outcomes show whether the two copies agree"
        ending = "Then they always agree in world A, and never in world B."
    else:
        passing = f"both through {m} and around, and {y} is 1 where the two copies agree"
        ending = f"Then {y} is always 1 in world A, and never in world B."
    return (
        f"In both worlds {witness} is 1 for half of the units, whatever the treatment. Its value is passed on "
        f"unchanged, {passing}.",
        f"In world A each unit keeps its own {witness} when the treatment changes. In world B every unit’s flips.",
        "No study sees one unit under two levels of the treatment, so the worlds give the same data. But the question "
        f"takes one copy from each level. {ending}",
    )


def latent_question(subject: Subject) -> Iterator[Remark]:
    study, vocabulary = subject.study, subject.document.vocabulary
    for name in asked_latents(subject.document) if subject.is_unanswered else ():
        role = "outcome" if name in study.query.outcomes else "treatment"
        if copies := _copies(study, name):
            label = vocabulary.label(name)
            yield Remark(
                "mismeasured",
                f"{few(vocabulary.shown(copies))} can’t stand in for the latent {role}, {label}.",
                "A weak effect that is measured well and a strong one that is measured badly give the same data. To "
                f"tell them apart you need the rates of error, as from a sample in which {label} itself is recorded.",
                nodes=(name, *copies),
            )


def _copies(study: Study, name: str) -> Names:
    """The recorded children that lie on no causal path to an outcome."""
    graph = study.diagram.graph
    recorded = graph.set_of(other for dataset in study.datasets.values() for other in dataset.measured)
    causes = graph.ancestors(graph.set_of(study.query.outcomes))
    return graph.names_of(graph.children[graph.index[name]] & recorded & ~causes)
