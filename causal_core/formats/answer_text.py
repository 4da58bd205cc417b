"""The formula and its derivation as LaTeX and as plain text, to be pasted into a manuscript."""

from __future__ import annotations

from collections.abc import Sequence

from causal_core.data import Query
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.formats.equations import LINE, display_latex, equation_latex, width
from causal_core.formats.latex import with_symbols
from causal_core.formula.key import key_text, key_to
from causal_core.formula.printing import Latex, any_level_note, latex_text, to_text
from causal_core.formula.tree import Formula, Term, free_variables
from causal_core.separation.independence import Independence
from causal_core.steps import Rule, Step
from causal_core.vocabulary import PLAIN, Vocabulary


def formula_text(document: Document, formula: Formula) -> str:
    """The question's equation, and the key to any symbols and groups in it."""
    asked, vocabulary = Term.of(document.study), document.vocabulary
    equation = equation_text(asked, formula, document.dataset_names, vocabulary)
    return ", ".join(filter(None, (equation, key_text((asked, formula), vocabulary))))


def formula_latex(document: Document, formula: Formula) -> str:
    """An equation for math mode, with the amsmath package. The key to any symbols is a comment above it."""
    sides, vocabulary = (Term.of(document.study), formula), document.vocabulary
    key = " ".join(_key_latex(sides, vocabulary).split())
    return with_symbols(f"% {key}\n" * bool(key) + equation_latex(sides, document.dataset_names, vocabulary))


def derivation_text(
    query: Query, dataset_names: Names, formula: Formula, steps: Sequence[Step], vocabulary: Vocabulary = PLAIN
) -> str:
    lines = []
    for number, step in enumerate(steps, start=1):
        sides = (to_text(side, dataset_names, free_variables(step.term), vocabulary) for side in _sides(step))
        lines.append(f"{number}. {' = '.join(sides)}")
        lines.append(f"   {step.rule.value}{f', since {step.independence}' if step.independence else ''}.")
    answer = equation_text(_question(query, steps), formula, dataset_names, vocabulary)
    key = key_text(_all_sides(query, formula, steps), vocabulary)
    return "\n".join(filter(None, (*lines, f"So {answer}", key, any_level_note(formula, query.variables)))) + "\n"


def derivation_latex(
    query: Query, dataset_names: Names, formula: Formula, steps: Sequence[Step], vocabulary: Vocabulary = PLAIN
) -> str:
    """A numbered list for the body of a document that loads amsmath."""
    items = []
    for step in steps:
        since = f", since {_independence(step.independence, vocabulary)}" if step.independence else ""
        equation = display_latex(_sides(step), dataset_names, vocabulary)
        rule = latex_text(step.rule.value).replace("’", "'")  # TeX curls its own apostrophes.
        items += [rf"  \item {rule}{since}:", f"    {equation}"]
    listing = [r"\begin{enumerate}\raggedright", *items, r"\end{enumerate}"] if items else []
    answer = display_latex((_question(query, steps), formula), dataset_names, vocabulary)
    key, note = _key_latex(_all_sides(query, formula, steps), vocabulary), any_level_note(formula, query.variables)
    lines = [r"% Needs \usepackage{amsmath}.", *listing, f"So {answer}", key, latex_text(note)]
    return with_symbols("\n".join(filter(None, lines)) + "\n")


def equation_text(term: Term, result: Formula, dataset_names: Names, vocabulary: Vocabulary = PLAIN) -> str:
    left = to_text(term, dataset_names, (), vocabulary)
    return f"{left} = {to_text(result, dataset_names, free_variables(term), vocabulary)}"


def _key_latex(formulas: Sequence[Formula], vocabulary: Vocabulary) -> str:
    written = Latex((), vocabulary).name
    said = [f"${written(name)}$ is {latex_text(meaning)}" for name, meaning in key_to(formulas, vocabulary)]
    return f"where {'; '.join(said)}." if said else ""


def _question(query: Query, steps: Sequence[Step]) -> Term:
    return steps[0].term if steps and query.extensions else Term.asked(query)


def _all_sides(query: Query, formula: Formula, steps: Sequence[Step]) -> list[Formula]:
    return [Term.asked(query), formula, *(side for step in steps for side in _sides(step))]


def _sides(step: Step) -> tuple[Formula, ...]:
    """A term that is read from a dataset stays as it is, so it is said once."""
    return (step.result,) if step.rule is Rule.READ else (step.term, step.result)


def _independence(claim: Independence, vocabulary: Vocabulary) -> str:
    def names(group: Names) -> str:
        return ", ".join(map(Latex((), vocabulary).name, vocabulary.shortened(group)))

    given = rf" \mid {names(claim.given)}" if claim.given else ""
    cuts = ((r"\overline", claim.cut_into), (r"\underline", claim.cut_out_of))
    marks = r"\,".join(f"{line}{{{names(group)}}}" for line, group in cuts if group)
    separated = rf"({names(claim.left)} \perp\!\!\!\perp {names(claim.right)}{given})"
    if max(width(separated), width(marks)) > LINE:
        return latex_text(str(claim))  # As words, it breaks wherever it must.
    return f"${separated}$ in $G{f'_{{{marks}}}' * bool(marks)}$"
