"""How soon the first plan appears, and how soon the cheapest is found and proved.

Times are CPU seconds. The wide diagrams come from `../shared/cases/wide.jsonl`, or from the folder in `$CASES`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import inf
from statistics import median
from time import process_time

from benchmarks import CASES
from causal_core.formats.files import load_all
from causal_core.identify.verdicts import is_derivable
from causal_core.limits import Budget
from causal_core.planning.costs import USUAL_COSTS, Costs
from causal_core.planning.remedies import Remedies, seeking_after_refutation, seeking_remedies
from causal_core.study import Study

_SECONDS_FOR_EACH = 2.0
_SEARCHED_TO_THE_END = 25


def main() -> None:
    print("| Studies | Count | First plan after the verdict | With no verdict | Known cheapest in 2 s | In (median) |")
    print("| --- | --- | --- | --- | --- | --- |")
    for title, name, chosen in (
        ("8 variables, underivable or a needed dataset removed", "small.jsonl", _eight_variables),
        ("20 to 45 variables, a needed dataset removed", "wide.jsonl", _without_a_needed_dataset),
    ):
        if not (CASES / name).exists():
            print(f"| {title} | {name} is absent | | | | |")
            continue
        studies = [study for document in load_all(CASES / name) for study in chosen(document.study)]
        firsts = (
            sorted(_until(search, study, proof=False) for study in studies)
            for search in (seeking_after_refutation, seeking_remedies)
        )
        sample = studies[:: max(1, len(studies) // _SEARCHED_TO_THE_END)]
        proofs = [seconds for study in sample if (seconds := _until(seeking_remedies, study, proof=True)) < inf]
        times = " | ".join(f"median {_ms(median(each))}, worst {_ms(each[-1])}" for each in firsts)
        print(f"| {title} | {len(studies)} | {times} | {len(proofs)} of {len(sample)} | {_ms(median(proofs or [0]))} |")


def _underivable(study: Study) -> bool:
    return not is_derivable(study, Budget(0.3).start())


def _eight_variables(study: Study) -> Iterator[Study]:
    if len(study.diagram.variables) == 8:
        yield from [study] if _underivable(study) else _without_a_needed_dataset(study)


def _without_a_needed_dataset(study: Study) -> Iterator[Study]:
    for index in reversed(range(len(study.data))):
        poorer = Study(study.diagram, study.data[:index] + study.data[index + 1 :], study.query)
        if _underivable(poorer):
            yield poorer
            return


def _until(search: Callable[[Study, Costs, Budget], Iterator[Remedies]], study: Study, *, proof: bool) -> float:
    start = process_time()
    for found in search(study, USUAL_COSTS, Budget(_SECONDS_FOR_EACH) if proof else Budget()):
        if found.plans and (found.proved or not proof):
            return process_time() - start
    return inf


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms" if seconds else "none"


if __name__ == "__main__":
    main()
