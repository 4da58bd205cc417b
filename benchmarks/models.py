"""How often and how fast counterexamples are found, and what one update of the Numbers tab costs."""

from __future__ import annotations

from pathlib import Path
from statistics import median, quantiles
from time import process_time

from benchmarks import CASES
from causal_canvas.examples import example, example_files
from causal_canvas.views.numbers.estimate_chart import estimates
from causal_core.formats.files import load_all
from causal_core.identify.solver import solve
from causal_core.identify.verdicts import is_derivable
from causal_core.limits import Budget
from causal_core.models.counterexample import find_counterexample
from causal_core.models.estimators import estimators_for
from causal_core.models.strengths import chosen_strengths

_BUDGET = Budget(5)


def main() -> None:
    print("| Work | Cases | Succeeded | Median | 90th percentile |")
    print("| --- | --- | --- | --- | --- |")
    for name in ("small", "medium", "wide-impossible"):
        _counterexamples(CASES / f"{name}.jsonl")
    _numbers(sampled=False)
    _numbers(sampled=True)


def _counterexamples(path: Path) -> None:
    work = f"Counterexample, `{path.name}`"
    if not path.exists():
        print(f"| {work} | absent | | | |")
        return
    times, found = [], 0
    for document in load_all(path):
        if not is_derivable(document.study, _BUDGET.start()):
            started = process_time()
            found += find_counterexample(document.study, _BUDGET.start()) is not None
            times.append(process_time() - started)
    _print_row(work, found, times)


def _numbers(*, sampled: bool) -> None:
    times, found = [], 0
    for document in map(example, example_files()):
        estimators = estimators_for(document, solve(document.study, counterexample="never").formula)
        sizes = tuple(card.size for card in document.cards) if sampled else None
        started = process_time()
        found += not isinstance(estimates(document.study, chosen_strengths(document), estimators, sizes), str)
        times.append(process_time() - started)
    _print_row("Sampling, the examples" if sampled else "Default strengths and estimates, the examples", found, times)


def _print_row(work: str, found: int, times: list[float]) -> None:
    middle, slow = (1000 * seconds for seconds in (median(times), quantiles(times, n=10)[-1]))
    print(f"| {work} | {len(times)} | {found} | {middle:.1f} ms | {slow:.1f} ms |")


if __name__ == "__main__":
    main()
