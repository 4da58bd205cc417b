"""What callers hand to the front door, in the forms that the algorithms take."""

from __future__ import annotations

from collections.abc import Collection
from typing import TypeAlias, overload

from msgspec import Struct, structs

from causal_core.data import FAMILIAR, decline
from causal_core.diagram import Diagram, Names, OneOrMany, as_names, require_known
from causal_core.document import Document, as_cards
from causal_core.errors import StudyError, require_type
from causal_core.limits import Budget
from causal_core.origins import Traceable
from causal_core.study import Study, default_dataset
from causal_core.words import few

Subject: TypeAlias = Document | Study | Diagram
DatasetName: TypeAlias = str | int
"""A dataset's name, or its position in `data`, counting from 0."""


def as_study(subject: Subject, *known: str) -> Study:
    """The front door's gate: it declines each extension that is neither familiar nor `known`."""
    study = any_study(subject)
    study.require_familiar(*known)
    return study


def as_document(subject: Subject, *known: str) -> Document:
    """Behind the same gate as `as_study`."""
    as_study(subject, *known)
    return any_document(subject)


def any_study(subject: Subject) -> Study:
    """With no gate, for a call that only stores or edits it, reads only its diagram, or declines further down."""
    match subject:
        case Study():
            return subject
        case Document():
            return subject.study
        case Diagram():
            return Study(subject)
    ways = "Diagram.from_networkx" if hasattr(subject, "edges") else "parse, load or from_json"
    raise TypeError(f"Expected a document, a study or a diagram, not {type(subject).__name__}. Use {ways}.")


def any_document(subject: Subject) -> Document:
    if isinstance(subject, Document):
        return subject
    study = any_study(subject)
    data = None if study.data == (default_dataset(study.diagram),) else as_cards(study.data)
    return Document(study.diagram, data, study.query)


def as_budget(budget: Budget | float) -> Budget:
    """A number is seconds."""
    budget = budget if isinstance(budget, Budget) else Budget(budget)
    require_type(budget.seconds, int | float, "a budget or a number of seconds")
    return budget


def asked(subject: Subject, *known: str) -> Study:
    """The study, which must have a plain question, or one of a `known` kind."""
    study = any_study(subject)
    study.require_question(*known)
    return study


def require_origin(result: Traceable, origin: object, refusal: str) -> None:
    """A result that the caller has made or changed has no origin, and is taken on trust."""
    if result.origin is not None and not comes_from(result, origin):
        raise StudyError(refusal)


def comes_from(result: Traceable, origin: object) -> bool:
    """Saving or retyping a study can reorder its names and links, and leaves it the same study."""
    return result.origin == origin or _unordered(result.origin) == _unordered(origin)


def _unordered(origin: object) -> object:
    match origin:
        case Study(diagram, data, query):
            nodes = diagram.variables, diagram.latent, diagram.indicators, diagram.differences
            return [*map(set, nodes)], set(diagram.links), _unordered((*data, query))
        case tuple():
            return [*map(_unordered, origin)]
        case Struct():
            fields = structs.astuple(origin)
            return type(origin), [set(field) if isinstance(field, tuple) else _unordered(field) for field in fields]
    return origin


def known_names(subject: Subject, names: OneOrMany) -> Names:
    found = as_names(names)
    require_known(found, set(any_study(subject).diagram.order), "The call")
    return found


def require_option(value: object, options: Collection[object]) -> None:
    """A misspelt option must not pass for the default."""
    if value not in options:
        words = [str(option) for option in options]
        require_known(
            [repr(value) if str(value) in words else str(value)], words, "The call", f"one of: {', '.join(words)}"
        )


def conditioning_set(subject: Subject, names: OneOrMany | None) -> Names:
    """The names, or else the set that the document is trying out."""
    return any_document(subject).conditioned if names is None else known_names(subject, names)


@overload
def position_of(subject: Subject, dataset: DatasetName) -> int: ...
@overload
def position_of(subject: Subject, dataset: None) -> int | None: ...
def position_of(subject: Subject, dataset: DatasetName | None) -> int | None:
    """With no dataset named, the one that the editor describes at first."""
    if dataset is None:
        from causal_core.separation.highlights import described_dataset

        return described_dataset(any_study(subject))
    document = any_document(subject)
    names = document.dataset_names
    if isinstance(dataset, str):
        require_known([dataset], names, "The call", f"one of the datasets: {few(names)}")
        dataset = names.index(dataset)
    elif dataset not in range(len(names)):
        raise StudyError(f"There is no dataset at position {dataset}. The study has {len(names)}, counting from 0.")
    if not (card := document.cards[dataset]).enabled:  # The gate looks only at those that are switched on.
        decline(card.extensions - FAMILIAR)
    return dataset
