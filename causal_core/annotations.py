"""What a document says about its nodes, links and datasets beyond what affects an answer."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct, structs

from causal_core.data import Dataset
from causal_core.diagram import Link, Names
from causal_core.limits import MAX_NAME_LENGTH

MAX_COORDINATE = 10_000_000
MAX_COST = 1e12
MAX_ATTEMPTS = 20
MAX_EXERCISES = 40
MAX_STUDENTS = 2_000
MAX_TIME = 999_999
MAX_SAMPLE_SIZE = 10_000_000

Coordinate: TypeAlias = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Point: TypeAlias = tuple[Coordinate, Coordinate]
Cost: TypeAlias = Annotated[float, Meta(ge=0, le=MAX_COST)]
Strength: TypeAlias = Annotated[float, Meta(ge=-5, le=5)]
Limit: TypeAlias = Literal["unmeasurable", "not_randomisable", "only_selected", "not_addable"]
Design: TypeAlias = Literal[
    "survey", "census", "trial", "volunteer_trial", "drop_out_trial", "cohort", "visits", "case_control", "elsewhere"
]
AskedRole: TypeAlias = Literal["treatment", "outcome", "given", "conditioned"]
Task: TypeAlias = Literal["block", "recoverable", "collect", "derive", "independent", "paths", "draw"]
Kind: TypeAlias = Literal["binary", "categorical", "continuous"]
Weighting: TypeAlias = Literal["none", "count", "survey"]
Topic: TypeAlias = Literal["confounding", "selection", "transport", "separation"]


class _Stored(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Matching(_Stored, frozen=True):
    """How a file fits a dataset, with none of its rows. `columns` pairs variables with columns of other names.

    With a `weighting` of "count" or "survey", the column `weights` says how many units each row stands for. With
    "none" each row is one unit, and with None the file is left to show which it is.
    """

    columns: tuple[tuple[str, str], ...] = ()
    weighting: Weighting | None = None
    weights: str = ""
    file: str = ""
    """The name of the file that was last on the card."""
    built_in: bool = False
    """Whether that is one of the examples' files."""


class Coding(_Stored, frozen=True):
    """How to see a variable's values. What is None is left to the values themselves.

    A treatment at `level` is compared with the treatment at `reference`. An outcome's `level` is the event whose risk
    is estimated. Bounds on its mean need the `least` and the `most` that it could be for anyone.
    """

    kind: Kind | None = None
    level: str | None = None
    reference: str | None = None
    seen_continuous: bool = False
    """What the latest file showed, for the views that read no rows."""
    least: float | None = None
    most: float | None = None

    @property
    def continuous(self) -> bool:
        return self.kind == "continuous" if self.kind else self.seen_continuous


class NodeDetail(_Stored, frozen=True):
    """`position` is the node's centre in pixels, with y growing downward.

    A population's square goes by the population's name, or by "NAME differs" if a variable has that name too.
    """

    position: Point | None = None
    note: str = ""
    measure_cost: Cost = 1
    randomise_cost: Cost = 5
    limits: tuple[Limit, ...] = ()
    coding: Coding | None = None
    base_rate: Annotated[float, Meta(ge=0.0001, le=0.9999)] | None = None
    """In the numerical model, the chance that it is 1 where all its causes are 0."""
    label: Annotated[str, Meta(max_length=MAX_NAME_LENGTH)] = ""
    """What the canvas and figures show in place of the name, which may be a column's."""
    symbol: str = ""
    """What formulas write in place of the name, such as L_0."""
    time: Annotated[int, Meta(ge=0, le=MAX_TIME)] | None = None
    before_latent: tuple[AskedRole, ...] = ()
    """The roles that a latent variable gets back with being observable."""
    replacing: tuple[str, str] | None = None
    """The node that it may be the new name of, while the text has both, and a digest of that node's links."""


class LinkDetail(_Stored, frozen=True):
    """`bend` lists the points that the link curves through, so that they follow when its ends move.

    Each is a share of the way from tail to head, and a distance in pixels to the left of that line as the screen
    shows it. An arc's tail is the end whose name sorts first. None leaves the bend, or the strength in the numerical
    model, to the product. The link may be absent from the diagram, so that a note can say why.
    """

    bend: tuple[Point, ...] | None = None
    note: str = ""
    strength: Strength | None = None
    reset_to: Strength | Literal["default"] | None = None
    """The strength that the study came with, once a slider has changed it."""
    why_absent: str = ""
    """The note that a drawn link had while it was absent. It returns if the link is deleted."""


class Card(Dataset, frozen=True):
    """A dataset as the user knows it. `size` is the number of units drawn when it is simulated."""

    name: str = ""
    design: Design | None = None
    size: Annotated[int, Meta(ge=1, le=MAX_SAMPLE_SIZE)] = 1_000
    id: Annotated[str, Meta(max_length=100)] = ""
    """What edits and views know it by, whatever its name and position. A repeated `id` or `name` is numbered."""
    measures_new: bool = False
    """Whether variables that are drawn later are measured too."""
    assumed: bool = False
    """Whether it is the default dataset, which the user has yet to say anything about."""
    off_because: str = ""
    """Why it was switched off, if not by the user."""
    before_latent: Dataset | None = None
    """What it held until one of its variables was made latent."""
    finished: bool = False
    """Whether no plan may add to it."""
    matching: Matching | None = None

    @property
    def dataset(self) -> Dataset:
        """The part that affects an answer."""
        return Dataset(*structs.astuple(self)[: len(Dataset.__struct_fields__)])

    def holding(self, dataset: Dataset) -> "Card":
        return structs.replace(self, **structs.asdict(dataset))


class Choice(_Stored, frozen=True):
    """The user's way to the answer: a set that is `adjusted` for, in the `card` with that identity if it can be.

    Without a set, it is the route that `reads` just these variables from these cards.
    """

    adjusted: Names | None = None
    card: str = ""
    reads: tuple[tuple[str, Names], ...] = ()


class Practice(_Stored, frozen=True):
    """What a generated exercise was made from."""

    topic: Topic = "confounding"
    level: Annotated[int, Meta(ge=1, le=3)] = 1
    seed: Annotated[int, Meta(ge=0, le=10**9)] = 1


class Claim(_Stored, frozen=True):
    """What an exercise on independence or on paths asks about."""

    left: Names = ()
    right: Names = ()
    given: Names = ()


class Attempt(_Stored, frozen=True):
    """One answer to an exercise. Each task uses the fields that it needs."""

    yes: bool = True
    names: Names = ()
    """The variables that are adjusted for, or the paths that are called open."""
    choices: tuple[tuple[str, str], ...] = ()
    links: tuple[Link, ...] = ()
    moves: str = ""
    """A derivation's moves, as JSON."""


Attempts: TypeAlias = Annotated[tuple[Attempt, ...], Meta(max_length=MAX_ATTEMPTS)]


class Lesson(_Stored, frozen=True):
    """Text that goes with a study. With a `task`, the study opens as an exercise."""

    text: str = ""
    try_this: str = ""
    source: str = ""
    task: Task | None = None
    practice: Practice | None = None
    claim: Claim | None = None
    key: tuple[Link, ...] = ()
    """The links that the student is to draw."""
    id: str = ""
    """What answers know an exercise of a problem set by, wherever it stands in the set."""
    attempts: Attempts = ()


class Submission(_Stored, frozen=True):
    """A student's attempts, by each exercise's identity."""

    file: str
    student: str
    attempts: tuple[tuple[str, Attempts], ...] = ()


class ProblemSet(_Stored, frozen=True):
    """The state of a problem set. The lecturer's copy has no `id`, and each copy for students has the same one.

    While `at` is an exercise's position, the document itself is that exercise, with the student's work on it.
    """

    id: str = ""
    at: Annotated[int, Meta(ge=0)] | None = None
    student: Annotated[str, Meta(max_length=200)] = ""
    handed_in: Annotated[tuple[Submission, ...], Meta(max_length=MAX_STUDENTS)] = ()
