"""A methods paragraph in the field's terms, with its references. Each part of it is a function in `PARTS`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from causal_core.answer import Verdict
from causal_core.calculus.crossing import crosses_worlds
from causal_core.formula.contrasts import LEADS
from causal_core.formula.tree import Term, terms
from causal_core.readable import Readable
from causal_core.remarks import references
from causal_core.remarks.missing import mechanisms
from causal_core.remarks.references import Work
from causal_core.remarks.remark import Subject
from causal_core.remarks.usage import Usage, usage
from causal_core.remarks.verdicts import why_not
from causal_core.separation.reach import separated
from causal_core.words import counted, few, listed

_MOST_NAMED = 15


class Sentence(Struct, frozen=True):
    """`text` has no full stop, since the citations come first."""

    text: str
    works: tuple[Work, ...] = ()

    def __str__(self) -> str:
        return f"{self.text} ({'; '.join(work.citation for work in self.works)})." if self.works else f"{self.text}."


class Methods(Readable, Struct, frozen=True):
    paragraph: str
    references: tuple[Work, ...]

    @property
    def bibtex(self) -> str:
        return "\n".join(work.bibtex() for work in self.references)

    def __str__(self) -> str:
        return "\n".join([self.paragraph, "", *map(str, self.references)])


def methods(subject: Subject) -> Methods:
    """The study must have a question, and `subject` its answer."""
    sentences = [sentence for part in PARTS for sentence in part(subject)]
    works = sorted({work for sentence in sentences for work in sentence.works}, key=str)
    return Methods(" ".join(map(str, sentences)), tuple(works))


def _aim(subject: Subject) -> Iterator[Sentence]:
    query = subject.study.query
    effect, works = f"effect of {_all(subject, query.do)} on {_all(subject, query.outcomes)}", list[Work]()
    if not query.do:
        aim = f"the distribution of {_all(subject, query.outcomes)}"
    elif query.mediators:
        aim = f"the natural direct and indirect effects of {_all(subject, query.do)} on {_all(subject, query.outcomes)}"
        aim, works = f"{aim}, through {_all(subject, query.mediators)}", [references.MEDIATION]
    elif query.effect == "controlled":
        aim = f"the controlled direct effect of {_all(subject, query.compared)} on {_all(subject, query.outcomes)}"
        aim, works = f"{aim}, holding {_all(subject, query.held)} fixed", [references.MEDIATION]
    else:
        aim = f"the {'joint' if query.do[1:] else 'total'} causal {effect}"
    if query.do and query.among_treated:
        aim, works = f"{aim} among the {query.effect}", [*works, references.ON_THE_TREATED]
    set_too = " under the treatment that is set" * bool(Term.of(subject.study).responding)
    within = f", within levels of {_all(subject, query.given)}{set_too}," if query.given else ""
    among = f"among those selected by {_all(subject, query.selected)}" if query.selected else "in the target population"
    yield Sentence(f"We set out to estimate {aim}{within} {among}", tuple(works))


def _diagram(subject: Subject) -> Iterator[Sentence]:
    diagram = subject.study.diagram
    hidden = [f"{len(diagram.latent)} of them latent"] * bool(diagram.latent)
    hidden += [f"with {counted(len(diagram.arcs), 'unmeasured common cause')}"] * bool(diagram.arcs)
    size = ", ".join([counted(len(diagram.variables), "variable"), *hidden])
    yield Sentence(f"Our assumptions are encoded in a directed acyclic graph of {size}", (references.DIAGRAMS,))


def _identification(subject: Subject) -> Iterator[Sentence]:
    quantity = "effect" if subject.study.query.do else "distribution"
    if (used := _usage(subject)) is None:
        if subject.answer and subject.answer.verdict is Verdict.IMPOSSIBLE and not subject.answer.if_binary:
            yield Sentence(
                f"Under this graph, the {quantity} is not identifiable from our data", (references.DATA_FUSION,)
            )
            yield from (Sentence(each.headline.removesuffix(".")) for each in (why_not(subject) or [])[:3])
        else:
            yield Sentence(f"Whether the {quantity} is identifiable from our data under this graph was not settled")
        return
    names = subject.document.dataset_names
    data = "our data" if subject.document.data is None else few(f"“{names[index]}”" for index in used.datasets)
    how, work = _technique(subject, used)
    yield Sentence(f"Under this graph, the {quantity} is identified from {data} {how}", (work,))


def _technique(subject: Subject, used: Usage) -> tuple[str, Work]:
    covariates, mediators = _all(subject, used.covariates), _all(subject, used.mediators)
    method = subject.answer.best.method if subject.answer else ""
    if method == "Subtraction":
        using = f", using {_all(subject, (*used.covariates, *used.mediators))}" * bool(
            used.covariates or used.mediators
        )
        return (
            f"provided that the treatment is binary, by subtracting the observed outcomes from those under "
            f"intervention{using}",
            references.ON_THE_TREATED,
        )
    if not used.covariates and not used.mediators:
        return "without adjustment", references.DO_CALCULUS
    if method == "The g-formula":
        return (
            f"by the g-formula, adjusting over time for {_all(subject, (*used.covariates, *used.mediators))}",
            references.G_FORMULA,
        )
    if method == "Mediation formula":
        return (
            f"by the mediation formula{f', adjusting for {covariates}' * bool(used.covariates)}",
            references.MEDIATION,
        )
    if method == "Weighting for drop-out":
        steps = _all(subject, (*used.covariates, *used.mediators))
        return (
            f"by standardising step by step over {steps}, which amounts to weighting for drop-out",
            references.G_FORMULA,
        )
    if method == "Front-door adjustment":
        return f"by front-door adjustment through {mediators}", references.DO_CALCULUS
    if used.standardises and not used.mediators:
        if method.startswith("Standardising to"):
            return f"by {method.lower()} over {covariates}", references.ON_THE_TREATED
        return f"by standardising over {covariates}", references.DO_CALCULUS
    return (
        f"by a do-calculus formula that uses {_all(subject, (*used.covariates, *used.mediators))}",
        references.DO_CALCULUS,
    )


def _exchangeability(subject: Subject) -> Iterator[Sentence]:
    study, used = subject.study, _usage(subject)
    query, graph = study.query, study.diagram.graph
    if used is None or not query.do or subject.answer is None:
        return
    treatments, outcomes = graph.set_of(query.do), graph.set_of(query.outcomes)
    held = graph.set_of((*used.covariates, *query.given, *query.selected))
    if any(set(query.do) <= set(study.data[index].do) for index in used.datasets):
        yield Sentence("Randomisation makes the treatment groups exchangeable")
    elif subject.answer.method == "The g-formula":
        yield Sentence("This assumes sequential exchangeability given the treatment and covariate history")
    elif not held & graph.descendants(treatments) and separated(
        graph.cut(out_of=treatments), treatments, outcomes, held
    ):
        given = " within those levels" if query.given else ""
        if used.covariates and used.mediators:  # The sentence before names the mediators too.
            given = f" given {_all(subject, used.covariates)}"
        elif used.covariates:
            given = " given these covariates, which block every back-door path"
        yield Sentence(f"This assumes exchangeability of the treatment groups{given}")
    else:
        yield Sentence("This assumes no confounding beyond what the graph shows")


def _mediation(subject: Subject) -> Iterator[Sentence]:
    """Exchangeable treatment groups aren't enough, even in a trial."""
    query = subject.study.query
    if _usage(subject) and query.effect in LEADS:
        mediators, outcomes = _all(subject, query.mediators or query.held), _all(subject, query.outcomes)
        yield Sentence(f"The graph must also show every cause that {outcomes} may share with {mediators}")
        if query.mediators and crosses_worlds(subject.study.diagram, query):
            yield Sentence("Natural effects assume independence across worlds, which no experiment can test")


def _left_out(subject: Subject) -> Iterator[Sentence]:
    study, used = subject.study, _usage(subject)
    if used is not None and used.covariates and used.standardises:
        graph, named = study.diagram.graph, {*used.covariates, *used.mediators, *study.query.variables}
        later = set(graph.names_of(graph.descendants(graph.set_of(study.query.do)))) - named - {*study.query.mediators}
        if names := [name for name in study.diagram.observed if name in later]:
            yield Sentence(
                f"We do not adjust for {few(subject.document.vocabulary.shown(names))}, which the treatment may affect"
            )


def _selection(subject: Subject) -> Iterator[Sentence]:
    study, clauses = subject.study, []
    selecting = dict.fromkeys(name for index in _datasets(subject) for name in study.data[index].selected)
    indicators = [name for name in selecting if name not in study.query.selected]
    causes = [tail for tail, head in study.diagram.arrows if head in indicators and tail not in indicators]
    shared = [end for arc in study.diagram.arcs if set(arc) & set(indicators) for end in arc if end not in indicators]
    clauses += [_all(subject, tuple(dict.fromkeys(causes)))] * bool(causes)
    clauses += [f"unmeasured causes of {few(subject.document.vocabulary.shown(shared))}"] * bool(shared)
    if indicators:
        depends = f"depend directly only on {', and on '.join(clauses)}" if clauses else "be completely at random"
        yield Sentence(f"Selection into the sample is assumed to {depends}", (references.SELECTION,))


def _transport(subject: Subject) -> Iterator[Sentence]:
    study = subject.study
    for population in dict.fromkeys(study.data[index].population for index in _datasets(subject)):
        if population is not None and (differing := study.diagram.differences[population]):
            claim = f"Transportability from “{population}” assumes that it differs from the target only in"
            yield Sentence(f"{claim} the mechanisms of {_all(subject, differing)}", (references.DATA_FUSION,))


def _missing_values(subject: Subject) -> Iterator[Sentence]:
    used, datasets = _usage(subject), _datasets(subject)
    for index, found in mechanisms(subject.document).items():
        if index not in datasets:
            continue
        given = _all(subject, found.given) if len(found.given) <= 6 else counted(len(found.given), "recorded variable")
        if used and len(found.given) > 3 and set(found.given) - {*subject.study.query.do} == set(used.covariates):
            given = "these covariates" + " and the treatment" * (len(found.given) > len(used.covariates))
        turn, proviso = (", visit by visit,", ", with nobody returning after drop-out") if found.stepwise else ("", "")
        how = {
            "MCAR": "missing completely at random",
            "MAR": f"missing at random{turn} given {given}{proviso}",
            "MNAR": "missing not at random, in the way that the graph shows",
        }[found.kind]
        values = few(subject.document.vocabulary.shown(subject.study.data[index].missing))
        yield Sentence(f"Values of {values} are assumed {how}", (references.MISSING_DATA,))
    formula = subject.answer.best.formula if subject.answer else None
    samples = {(term.data, frozenset(term.selected)) for term in terms(formula)} if formula is not None else set()
    if len(samples) > len(datasets):
        yield Sentence("We use incomplete rows too, in each model whose variables they have")


def _usual_assumptions(subject: Subject) -> Iterator[Sentence]:
    if _usage(subject) is None:
        return
    if subject.study.query.do:
        usual = "positivity (each treatment level is possible in every stratum), consistency, no interference"
    else:
        usual = "positivity (every stratum can be sampled)"
    yield Sentence(f"We further assume {usual} and no measurement error", (references.WHAT_IF,))


def _software(subject: Subject) -> Iterator[Sentence]:
    if subject.answer and subject.answer.verdict is not Verdict.UNDECIDED:
        yield Sentence("Identifiability was checked with Causal Canvas")


def _usage(subject: Subject) -> Usage | None:
    formula = subject.answer.best.formula if subject.answer else None
    return None if formula is None else usage(formula, subject.study)


def _datasets(subject: Subject) -> tuple[int, ...]:
    """Those that the formula reads, or with no formula, all that are on."""
    return used.datasets if (used := _usage(subject)) else tuple(subject.study.datasets)


def _all(subject: Subject, names: Iterable[str]) -> str:
    """By their labels, and by a group's name where all of it is meant."""
    names = tuple(names)
    shown = subject.document.vocabulary.shown(names)
    return listed(shown) if len(shown) <= _MOST_NAMED else f"{len(names)} variables (see the table)"


PARTS: tuple[Callable[[Subject], Iterable[Sentence]], ...] = (
    _aim,
    _diagram,
    _identification,
    _exchangeability,
    _mediation,
    _left_out,
    _selection,
    _transport,
    _missing_values,
    _usual_assumptions,
    _software,
)
"""In the order of the paragraph, which should stay near 150 words. A part yields nothing where it doesn't apply."""
