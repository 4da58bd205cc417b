import random
from dataclasses import replace

from causal_core.answer import Verdict
from causal_core.data import Query
from causal_core.limits import DEFAULT_BUDGET, Budget
from causal_core.planning.effects import filling_effects
from tests.support.plans import derivable
from tests.support.studies import random_document, sketch


def effect_table(study, budget=DEFAULT_BUDGET):
    *_, table = filling_effects(study.diagram, study.data, study.diagram.observed, study.diagram.observed, budget)
    return table


def test_each_cell_is_the_verdict_on_its_own_question(monkeypatch):
    monkeypatch.setattr("causal_core.models.counterexample.find_counterexample", lambda *_: None)  # Slow, and apart.
    for seed in range(25):
        study = random_document(random.Random(seed), 4).study
        table, count = effect_table(study), len(study.diagram.observed)
        assert len(table) == count * (count - 1), seed
        for (cause, effect), verdict in table.items():
            asked = replace(study, query=Query((effect,), (cause,)))
            assert (verdict is Verdict.DERIVABLE) == derivable(asked, study.data), (seed, cause, effect)


def test_an_instrument_answers_its_own_effects_only():
    table = effect_table(sketch("Z->X->Y X<->Y").study)
    assert [cell for cell, verdict in table.items() if verdict is not Verdict.DERIVABLE] == [("X", "Y")]
    assert table["X", "Y"] is Verdict.IMPOSSIBLE


def test_cells_that_there_was_no_time_for_get_no_verdict():
    assert effect_table(sketch("Z->X->Y").study, Budget(1e-9)) == {}
