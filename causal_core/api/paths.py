"""Paths, d-separation, and what a diagram implies. Each loads when first called, so that commands start sooner."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, get_args

from causal_core.api.arguments import (
    DatasetName,
    Subject,
    any_study,
    as_study,
    asked,
    conditioning_set,
    known_names,
    position_of,
    require_option,
)
from causal_core.api.found import Found
from causal_core.diagram import Link, Names, OneOrMany, as_names
from causal_core.separation.passage import Kind
from causal_core.study import COUNTERFACTUAL

if TYPE_CHECKING:
    from causal_core.separation.independence import Independence
    from causal_core.separation.mediation import Side
    from causal_core.separation.reasons import ExplainedPath
    from causal_core.separation.separators import Separation
    from causal_core.separation.single_world import SingleWorld


def d_separated(subject: Subject, left: OneOrMany, right: OneOrMany, given: OneOrMany = ()) -> Separation:
    """Truthy if `given` blocks every path between the two sets. If not, its `witness` is a shortest open path.

    >>> collider = Diagram(arrows=[("Talent", "Fame"), ("Beauty", "Fame")])
    >>> bool(d_separated(collider, "Talent", "Beauty"))
    True
    >>> print(d_separated(collider, "Talent", "Beauty", given="Fame").witness.path)
    Talent → Fame ← Beauty

    Source: Bareinboim and Pearl (2016), Definition 1; with arcs, it is the m-separation of Richardson (2003).
    """
    from causal_core.separation import separators

    return separators.d_separation(any_study(subject).diagram, as_names(left), as_names(right), as_names(given))


def minimal_separators(
    subject: Subject, left: OneOrMany, right: OneOrMany, *, required: OneOrMany = (), among: OneOrMany | None = None
) -> Found[Names]:
    """The sets that d-separate two others, hold `required`, and have no other member to spare.

    They are drawn from `among`, or else from the variables that aren't latent.

    >>> sorted(minimal_separators(parse("X -> A -> B -> Y"), "X", "Y"))
    [('A',), ('B',)]

    Source: van der Zander, Liśkiewicz and Textor (2019).
    """
    from causal_core.separation import separators

    diagram, among = any_study(subject).diagram, None if among is None else as_names(among)
    sides = as_names(left), as_names(right)
    return Found(separators.minimal_separators(diagram, *sides, required=as_names(required), among=among))


def open_paths(
    subject: Subject, kind: Kind = "biasing", given: OneOrMany | None = None, dataset: DatasetName | None = None
) -> Found[ExplainedPath]:
    """The open "biasing", "generalising" or "causal" paths in a dataset, each with its reason.

    `given` is by default the document's conditioned set, and `dataset` the first that covers the question.

    >>> [str(found.path) for found in open_paths(parse("Z -> X -> Y; Z -> Y; treatment: X; outcome: Y"))]
    ['X ← Z → Y']

    Source: Bareinboim and Pearl (2016), Definitions 1 and 3.
    """
    from causal_core.separation import path_lists

    require_option(kind, get_args(Kind))
    position = position_of(subject, dataset)
    return Found(
        path_lists.open_paths(asked(subject, *COUNTERFACTUAL), conditioning_set(subject, given), position, kind)
    )


def blocked_paths(
    subject: Subject, kind: Kind = "biasing", given: OneOrMany | None = None, dataset: DatasetName | None = None
) -> Found[ExplainedPath]:
    """Like `open_paths`, for those that something blocks. Each path's `causes` are what blocks it.

    >>> next(blocked_paths(parse("Z -> X -> Y; Z -> Y; treatment: X; outcome: Y"), given="Z")).causes
    ('Z',)

    Source: Bareinboim and Pearl (2016), Definition 1.
    """
    from causal_core.separation import path_lists

    require_option(kind, get_args(Kind))
    position = position_of(subject, dataset)
    return Found(
        path_lists.blocked_paths(asked(subject, *COUNTERFACTUAL), conditioning_set(subject, given), position, kind)
    )


def lit_links(
    subject: Subject, given: OneOrMany | None = None, dataset: DatasetName | None = None
) -> Mapping[Link, Kind]:
    """The links that the canvas lights, each with the kind of open path that it lies on.

    >>> lit = lit_links(parse("X -> Y; X <-> Y; treatment: X; outcome: Y"))
    >>> {str(link): kind for link, kind in lit.items()}
    {'X → Y': 'causal', 'X ↔ Y': 'biasing'}

    Source: Textor and Liśkiewicz (2011).
    """
    from causal_core.separation.highlights import highlights

    return highlights(as_study(subject), conditioning_set(subject, given), position_of(subject, dataset)).kinds


def mediated_links(subject: Subject) -> Mapping[Link, Side]:
    """For a question with mediators, whether each causal arrow carries the "direct" effect, the "indirect" or "both".

    >>> diagram = Diagram(arrows=[("X", "M"), ("M", "Y"), ("X", "Y")])
    >>> found = mediated_links(Study(diagram, query=Query("Y", do="X", mediators="M")))
    >>> {str(link): side for link, side in found.items()}
    {'X → Y': 'direct', 'X → M': 'indirect', 'M → Y': 'indirect'}

    Source: Avin, Shpitser and Pearl (2005).
    """
    from causal_core.separation.mediation import causal_sides

    study = asked(subject, *COUNTERFACTUAL)
    return causal_sides(study.diagram, study.query)


def implied_independences(subject: Subject, dataset: DatasetName | None = None) -> Found[Independence]:
    """The testable implications in a dataset, or else among all that isn't latent in the whole population.

    >>> print(implied_independences(parse("X -> M -> Y")))
    X ⊥ Y | M

    Source: Pearl (2009), section 1.2.3.
    """
    from causal_core.separation import implications

    study, position = as_study(subject), None if dataset is None else position_of(subject, dataset)
    return Found(implications.implied_independences(study.diagram, None if position is None else study.data[position]))


def moral_graph(subject: Subject) -> tuple[Link, ...]:
    """A line between each two nodes that stay dependent given all the rest.

    >>> sorted(map(str, moral_graph(parse("A -> C; B -> C"))))
    ['A — B', 'A — C', 'B — C']

    Source: Richardson (2003), who calls it the augmented graph.
    """
    from causal_core.separation import derived

    return derived.moral_graph(any_study(subject).diagram)


def single_world_graph(subject: Subject, given: OneOrMany = ()) -> SingleWorld:
    """The diagram with each treatment split from the level that it is set to, and the exchangeability that it shows.

    >>> print(single_world_graph(parse("Z -> X -> Y; Z -> Y; treatment: X; outcome: Y"), given="Z"))
    Z → X, x → Y(x), Z → Y(x)
    Y(x) ⊥ X | Z holds.

    Source: Richardson and Robins (2013).
    """
    from causal_core.separation.single_world import single_world

    return single_world(as_study(subject), known_names(subject, given))


def latent_projection(subject: Subject) -> tuple[Link, ...]:
    """The arrows and arcs that stand for the diagram once its latent variables are left out.

    >>> print(*latent_projection(parse("U -> X; U -> Y; latent: U")))
    X ↔ Y

    Source: Verma and Pearl (1990).
    """
    from causal_core.separation import derived

    return derived.latent_projection(any_study(subject).diagram)


def equivalence_class(subject: Subject) -> tuple[Link, ...]:
    """The CPDAG: an arrow where all diagrams with the same independences agree, and a line where some reverse it.

    >>> print(*equivalence_class(parse("A -> B -> C")), sep="; ")
    A — B; B — C

    Source: Meek (1995).
    """
    from causal_core.separation import derived

    return derived.equivalence_class(any_study(subject).diagram)
