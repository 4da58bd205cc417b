"""Causal diagrams with selection, experiments and several populations, and proofs of what their data answer.

>>> from causal_core import parse, solve
>>> document = parse("Z -> X -> Y; Z -> Y; treatment: X; outcome: Y")
>>> print(solve(document).formula)
Σ_{Z} P(Y | X, Z) P(Z)
"""

from causal_core.answer import Answer, Verdict
from causal_core.api.adjustment import adjustment_sets, judge_adjustment, optimal_adjustment_set
from causal_core.api.answers import (
    check_derivation,
    check_step,
    derivation,
    obstacles,
    obstruction,
    other_answers,
    solve,
    verdict_notes,
)
from causal_core.api.application import add_design, delete, example, rename, report
from causal_core.api.criteria import (
    bounds,
    checklists,
    instruments,
    missing_values,
    odds_ratio,
    recover_with_external,
    recoverable_about,
    wald_ratio,
)
from causal_core.api.design import analysis, answerable_effects, carry_out, hangs_on, liftings, plans, savings
from causal_core.api.display import teach_values_to_draw
from causal_core.api.documents import describe, export, share_link, tidy, to_json
from causal_core.api.estimates import check_diagram, estimate, sample_sizes, summarise_rows
from causal_core.api.numbers import (
    response_types,
    simulated_biases,
    simulated_bounds,
    simulated_estimates,
    simulated_rows,
)
from causal_core.api.other_estimates import other_estimates, strata
from causal_core.api.paths import (
    blocked_paths,
    d_separated,
    equivalence_class,
    implied_independences,
    latent_projection,
    lit_links,
    mediated_links,
    minimal_separators,
    moral_graph,
    open_paths,
    single_world_graph,
)
from causal_core.api.protocol import methods_paragraph, variable_roles
from causal_core.api.teaching import derive_by_hand, exercise, mark_answers, marks_table, practice_exercise, problem_set
from causal_core.data import Dataset, Query
from causal_core.diagram import Diagram
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.formats.files import load, parse
from causal_core.formats.study_file import from_json
from causal_core.formula.printing import to_latex, to_text
from causal_core.formula.tree import Term
from causal_core.groups import Group
from causal_core.limits import Budget
from causal_core.steps import Rule, Step
from causal_core.study import Study

teach_values_to_draw()

__all__ = [
    "Answer",
    "Budget",
    "Dataset",
    "Diagram",
    "Document",
    "Group",
    "Query",
    "Rule",
    "Step",
    "Study",
    "StudyError",
    "Term",
    "Verdict",
    "add_design",
    "adjustment_sets",
    "analysis",
    "answerable_effects",
    "blocked_paths",
    "bounds",
    "carry_out",
    "check_derivation",
    "check_diagram",
    "check_step",
    "checklists",
    "d_separated",
    "delete",
    "derivation",
    "derive_by_hand",
    "describe",
    "equivalence_class",
    "estimate",
    "example",
    "exercise",
    "export",
    "from_json",
    "hangs_on",
    "implied_independences",
    "instruments",
    "judge_adjustment",
    "latent_projection",
    "liftings",
    "lit_links",
    "load",
    "mark_answers",
    "marks_table",
    "mediated_links",
    "methods_paragraph",
    "minimal_separators",
    "missing_values",
    "moral_graph",
    "obstacles",
    "obstruction",
    "odds_ratio",
    "open_paths",
    "optimal_adjustment_set",
    "other_answers",
    "other_estimates",
    "parse",
    "plans",
    "practice_exercise",
    "problem_set",
    "recover_with_external",
    "recoverable_about",
    "rename",
    "report",
    "response_types",
    "sample_sizes",
    "savings",
    "share_link",
    "simulated_biases",
    "simulated_bounds",
    "simulated_estimates",
    "simulated_rows",
    "single_world_graph",
    "solve",
    "strata",
    "summarise_rows",
    "tidy",
    "to_json",
    "to_latex",
    "to_text",
    "variable_roles",
    "verdict_notes",
    "wald_ratio",
]
