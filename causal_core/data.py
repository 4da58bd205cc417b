"""What is asked, and what is at hand to answer it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Literal, Self, TypeAlias

from msgspec import Struct, structs

from causal_core.diagram import Names, as_names
from causal_core.errors import NotCoveredError, require_type

Effect: TypeAlias = Literal["total", "treated", "untreated", "direct", "indirect", "controlled"]


class _FixedMapping(dict[str, str]):
    """A mapping that can be hashed, and that JSON and pickle take for a dictionary."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return _FixedMapping, (dict(self),)

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise TypeError("A dataset is never changed in place.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


_NOTHING_MISSING = _FixedMapping()


class Dataset(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """P(measured | do, given, selected = 1) in a population (None is the target), at every level of do and given.

    `missing` maps each measured variable that is sometimes missing to its indicator: it is recorded only for the units
    whose indicator is 1. The dataset holds the other units too, and records the indicator for all of them.

    A dataset that is switched off keeps its place in the study, because formulas refer to datasets by position.

    >>> Dataset(["Stroke", "Age"], do="Statin", population="US").covered
    ('Stroke', 'Age', 'Statin')
    >>> Dataset(["Stroke", "Age"], missing={"Stroke": "Stayed"}).complete_cases().selected
    ('Stayed',)

    Source: Bareinboim and Pearl (2016); Mohan, Pearl and Tian (2013).
    """

    measured: Names
    do: Names = ()
    given: Names = ()
    selected: Names = ()
    population: str | None = None
    enabled: bool = True
    missing: Mapping[str, str] = _NOTHING_MISSING

    def __post_init__(self) -> None:
        _hold_as_names(self, _DATASET_LISTS)
        if self.missing is not _NOTHING_MISSING:
            require_type(self.missing, Mapping, 'each missing variable with its indicator, as in {"Y": "R"}')
            structs.force_setattr(self, "missing", _FixedMapping(self.missing) or _NOTHING_MISSING)

    @property
    def covered(self) -> Names:
        """Every variable that has a column. Those in `missing` have gaps."""
        return (*self.measured, *self.do, *self.given)

    @property
    def extensions(self) -> frozenset[str]:
        """The ways in which it falls short beyond those of the papers on data fusion. See `Study.extensions`."""
        return _fields_in_use(self, DATASET_EXTENSIONS)

    def recording(self, variables: Iterable[str] | None = None) -> Names:
        """The indicators that are 1 where all these variables are recorded. By default, all in `missing`."""
        missing = self.missing
        return tuple(dict.fromkeys(missing[v] for v in (missing if variables is None else variables) if v in missing))

    def complete_cases(self, variables: Iterable[str] | None = None) -> Self:
        """The rows in which these variables (by default all) are recorded, without the columns that still have gaps."""
        if not self.missing:
            return self
        indicators = self.recording(variables)
        measured = tuple(v for v in self.measured if v not in self.missing or self.missing[v] in indicators)
        return structs.replace(self, measured=measured, selected=(*self.selected, *indicators), missing={})

    def trimmed(self) -> Self:
        """Without what it says of variables that it no longer holds."""
        lists = {field: tuple(n for n in getattr(self, field) if n in self.covered) for field in NEW_DATASET_LISTS}
        gaps = {v: r for v, r in self.missing.items() if v in self.measured and r not in self.selected}
        return structs.replace(self, **lists, missing=gaps)

    def with_names(self, change: Callable[[Names], Names]) -> Self:
        """The dataset with each list of nodes changed, to rename or drop some. Gaps go with their indicator."""
        pairs = map(change, self.missing.items())
        return structs.replace(
            self,
            **{field: change(getattr(self, field)) for field in _DATASET_LISTS},
            missing={pair[0]: pair[1] for pair in pairs if len(pair) == 2},
        )


class Query(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """P(outcomes | do, given) in the target population, or among those `selected` only.

    Two fields make it a question about two levels of the treatment, x and x*. With `among_treated` it is
    P(Y(x) | X = x*), which gives the effect on the treated and on the untreated. With `mediators` M it is
    P(Y(x, M(x*))), which gives the natural direct and indirect effects.

    Two more only choose which levels are compared, and leave the formula alone. `contrast` asks for the second of such
    a pair of effects. The treatments that are `held` stay at one level, as mediators do in a controlled direct effect.

    >>> Query("Cancer", do="Smoking").variables
    ('Cancer', 'Smoking')

    Source: Pearl (1995); Pearl (2001); Shpitser and Pearl (2009).
    """

    outcomes: Names
    do: Names = ()
    given: Names = ()
    selected: Names = ()
    held: Names = ()
    contrast: Literal["untreated", "indirect"] | None = None
    among_treated: bool = False
    mediators: Names = ()
    binary: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if isinstance(self.do, dict) or isinstance(self.given, dict):
            raise TypeError("A query holds at every level, so give only names. `estimate` takes the `levels`.")
        _hold_as_names(self, _QUERY_LISTS)

    @property
    def variables(self) -> Names:
        return (*self.outcomes, *self.do, *self.given)

    @property
    def extensions(self) -> frozenset[str]:
        """What makes it another kind of question than P(outcomes | do, given). See `Study.extensions`.

        The familiar kinds compare levels of a treatment, so they lapse while there is none.
        """
        return _fields_in_use(self, QUERY_EXTENSIONS if self.do else _NEW_KINDS)

    @property
    def total(self) -> Query:
        """The plain question about the same variables."""
        return Query(self.outcomes, self.do, self.given, self.selected, self.held)

    @property
    def compared(self) -> Names:
        """The treatments whose levels are compared."""
        return tuple(name for name in self.do if name not in self.held)

    @property
    def effect(self) -> Effect:
        if extensions := self.extensions:
            decline(extensions - FAMILIAR)
            return self.contrast or ("treated" if self.among_treated else "direct")
        return "controlled" if self.held and self.compared else "total"

    def asking_for(self, effect: Effect, mediators: Names = ()) -> Query:
        """The question about another effect of the same treatments. Some kinds have no use for `mediators`."""
        plain = Query(self.outcomes, self.compared, self.given, self.selected)
        contrast = effect if effect in ("untreated", "indirect") else None
        match effect:
            case "treated" | "untreated":
                return structs.replace(plain, among_treated=True, contrast=contrast)
            case "direct" | "indirect":
                return structs.replace(plain, mediators=mediators, contrast=contrast)
            case "controlled":
                return structs.replace(plain, do=(*plain.do, *mediators), held=mediators)
        return plain

    def with_names(self, change: Callable[[Names], Names]) -> Query:
        """The question with each list of nodes changed, to rename or drop some."""
        lists = {field: change(names) for field, names in structs.asdict(self).items() if isinstance(names, tuple)}
        query = structs.replace(self, **lists)
        return structs.replace(query, contrast=None) if self.mediators and not query.mediators else query


class BinaryQuery(Query, frozen=True):
    """The same question, where each treatment is known to have two levels. No diagram or file says so."""

    binary: ClassVar[bool] = True


def _lists(kind: type[Struct]) -> Names:
    return tuple(field for field, annotation in kind.__annotations__.items() if annotation == "Names")


FAMILIAR = frozenset({"missing", "among_treated", "mediators"})
"""The extensions that all code handles, or declines by itself. Never add one, since that would open every gate."""
DATASET_EXTENSIONS = Dataset.__struct_fields__[Dataset.__struct_fields__.index("enabled") + 1 :]
QUERY_EXTENSIONS = Query.__struct_fields__[Query.__struct_fields__.index("contrast") + 1 :]
EXTENSIONS = (*DATASET_EXTENSIONS, *QUERY_EXTENSIONS)
_NEW_KINDS = tuple(field for field in QUERY_EXTENSIONS if field not in FAMILIAR)
_DATASET_LISTS, _QUERY_LISTS = _lists(Dataset), _lists(Query)
NEW_DATASET_LISTS = tuple(field for field in _DATASET_LISTS if field in DATASET_EXTENSIONS)
"""Such a list names variables that its dataset covers, and follows them through edits."""
NEW_QUERY_LISTS = tuple(field for field in _QUERY_LISTS if field in _NEW_KINDS)
_EXTENSION_WORDS = {
    "missing": "datasets with missing values",
    "among_treated": "the effect on the treated",
    "mediators": "direct and indirect effects",
}
_NONE: frozenset[str] = frozenset()


def decline(extensions: frozenset[str]) -> None:
    """Raises `NotCoveredError`, unless there are none."""
    if extensions:
        field = min(extensions)
        raise NotCoveredError(f"This analysis doesn’t cover {_EXTENSION_WORDS.get(field, f'“{field}”')}.")


def _fields_in_use(value: Struct, fields: Names) -> frozenset[str]:
    used = _NONE
    for field in fields:
        if getattr(value, field):
            used |= {field}
    return used


def _hold_as_names(value: Struct, fields: Names) -> None:
    """Callers may give one name or a list. A tuple can be hashed."""
    for field in fields:
        if type(names := getattr(value, field)) is not tuple or (names and type(names[0]) is not str):
            structs.force_setattr(value, field, as_names(names))
