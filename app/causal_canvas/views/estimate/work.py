"""The slow work on a tab's files. Each job reads them afresh, so no table outlives it or leaves its worker."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from msgspec import structs

from causal_canvas.analyses import Result
from causal_canvas.attachments import Attachment, ByDataset, at_hand
from causal_canvas.views.context import Context
from causal_canvas.views.state import ViewState, digest
from causal_core.annotations import Coding, Matching
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.estimation.findings import Checks
from causal_core.estimation.results import Alternative, Estimate, Strata
from causal_core.identify.chosen import Preference, preference
from causal_core.rows.table_summary import TableSummary
from causal_core.study import Study
from causal_core.vocabulary import Vocabulary

if TYPE_CHECKING:
    from causal_core.rows.samples import Files
    from causal_core.rows.table import Rows

SECONDS = 300


class Stopped(ViewState, frozen=True):
    """The work that the user stopped. Any change to it starts afresh."""

    fingerprint: str = ""


class Inputs(NamedTuple):
    """All of a document that bears on its estimate, so that moving a node starts no work."""

    study: Study
    names: Names
    conditioned: Names
    matchings: tuple[Matching, ...]
    codings: tuple[tuple[str, Coding], ...]
    preferred: Preference | None
    vocabulary: Vocabulary

    @classmethod
    def of(cls, document: Document) -> Inputs:
        matchings = tuple(card.matching or Matching() for card in document.cards)
        chosen = ((name, c) for name, detail in document.node_details.items() if (c := detail.coding))
        codings = tuple(
            (name, own) for name, c in chosen if (own := structs.replace(c, seen_continuous=False)) != Coding()
        )
        return cls(
            document.study,
            document.dataset_names,
            document.conditioned,
            matchings,
            codings,
            preference(document),
            document.vocabulary.labels_only,
        )


class Progress(NamedTuple):
    words: str
    share: float | None = None


class Trouble(NamedTuple):
    """A file doesn't fit its card. `unexplained` is a variable whose empty cells the card must account for."""

    words: str
    dataset: int | None = None
    unexplained: str = ""


News: TypeAlias = Progress | Trouble | Estimate | Strata | Alternative | Checks


def fingerprint(context: Context) -> str:
    return digest((Inputs.of(context.document), at_hand(context.document, context.attached)))


def news(context: Context) -> Result[tuple[News, ...]]:
    stopped = context.state(Stopped).fingerprint
    inputs, files = Inputs.of(context.document), at_hand(context.document, context.attached)
    halted = bool(stopped) and stopped == fingerprint(context)
    return context.analyses.stream(analysed, inputs, files, seconds=SECONDS, stopped=halted)


def outcome_of(context: Context) -> tuple[News, ...]:
    """For views that show the estimate among other things. With no file, nothing is started."""
    return news(context).value if at_hand(context.document, context.attached) else ()


def analysed(inputs: Inputs, attachments: ByDataset) -> Iterator[News]:
    """The estimate, then the other analyses, then the tests of the diagram."""
    from causal_core.estimation.checks import checking
    from causal_core.rows.samples import Files

    rows = {}
    for index, file in attachments:
        try:
            rows[index] = yield from _read(file, inputs.study.data[index].covered, inputs.matchings[index])
        except StudyError as error:
            yield Trouble(str(error), index)
            return
    files = Files(rows, dict(enumerate(inputs.matchings)), dict(inputs.codings), inputs.vocabulary)
    if inputs.study.has_question:
        yield from _estimated(inputs, files)
    yield Progress("Testing the diagram…", 0)
    shown = 0.0
    for step in checking(inputs.study, files, inputs.names):
        if isinstance(step, Checks):
            yield step
        elif step > shown + 0.1:
            yield Progress("Testing the diagram…", shown := step)


def _estimated(inputs: Inputs, files: Files) -> Iterator[News]:
    from causal_core.estimation.alternatives import alternatives
    from causal_core.estimation.strata import strata_table
    from causal_core.estimation.studies import estimate_study
    from causal_core.rows.samples import UnexplainedEmptyError

    yield Progress("Fitting the models…")
    try:
        main = estimate_study(inputs.study, files, inputs.names, inputs.preferred)
    except UnexplainedEmptyError as error:
        yield Trouble(str(error), error.dataset, error.variable)
    except StudyError as error:
        yield Trouble(str(error), next((index for index, rows in files.rows.items() if rows.name in str(error)), None))
    else:
        yield main
        if table := strata_table(inputs.study, files, main):
            yield table
        if main.comparisons:
            yield Progress("Trying other analyses…")
            yield from alternatives(
                inputs.study, inputs.conditioned, files, inputs.names, main, chosen=bool(inputs.preferred)
            )


def summarised(
    file: Attachment, names: Names, known: Names, matching: Matching, codings: tuple[tuple[str, Coding], ...]
) -> Iterator[Progress | TableSummary]:
    from causal_core.rows.summaries import summarise

    rows = yield from _read(file, names, matching)
    yield summarise(rows, names, known, matching, dict(codings))


def _read(file: Attachment, names: Names, matching: Matching) -> Generator[Progress, None, Rows]:
    from causal_core.rows.reading import reading

    steps, shown = reading(file.name, file.content, (*names, *dict(matching.columns).values())), 0.0
    try:
        while True:
            if (share := next(steps)) > shown + 0.05 and share < 1:
                yield Progress(f"Reading {file.name}…", shown := share)
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]
