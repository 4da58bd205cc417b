from causal_core.answer import Verdict
from causal_core.data import Dataset
from causal_core.planning.changes import review
from causal_core.planning.costs import Costs
from causal_core.planning.documents import with_data
from tests.support.studies import sketch

CONFOUNDED = sketch("Z->X->Y Z->Y", data=[{"measured": ["X", "Y"]}, {"measured": ["Z"]}])
STUDY = CONFOUNDED.study


def test_a_measurement_costs_one_and_randomising_five():
    added = review(STUDY, (Dataset(("X", "Y", "Z")), STUDY.data[1]))
    trial = review(STUDY, (*STUDY.data, Dataset(("Y",), ("X",))))
    assert (added.works, added.cost, trial.works, trial.cost) == (True, 1, True, 6)


def test_reordering_or_dropping_datasets_is_free_and_answers_nothing():
    for data in (STUDY.data[::-1], STUDY.data[1:]):
        checked = review(STUDY, data)
        assert (checked.cost, checked.changes, checked.works) == (0, (), False)
        assert checked.answer.verdict is not Verdict.DERIVABLE


def test_changing_a_design_is_paid_for_as_a_new_dataset():
    assert review(STUDY, (Dataset(("Y",), ("X",)), STUDY.data[1])).cost == 6
    assert review(STUDY, (*STUDY.data, Dataset(("Y",), given=("X", "Z")))).cost == 3


def test_a_change_that_ignores_a_limit_does_not_work():
    costs = Costs.of(CONFOUNDED.with_nodes({"X": {"limits": ("not_randomisable",), "randomise_cost": 40}}))
    checked = review(STUDY, (*STUDY.data, Dataset(("Y",), ("X",))), costs)
    assert (checked.works, checked.cost, checked.breaches) == (False, 41, ("X can't be randomised.",))


def test_moving_a_node_or_writing_a_note_leaves_the_costs_equal():
    assert Costs.of(CONFOUNDED.with_nodes({"X": {"position": (1, 2), "note": "why"}})) == Costs()


def test_new_datasets_get_named_cards_and_the_default_one_keeps_its_name():
    document = sketch("X->Y")
    data = (*document.study.data, Dataset(("Y",), ("X",)), Dataset(("X",), ("Y",)), Dataset(("X",)))
    assert with_data(document, data).dataset_names == ("Your data", "New trial", "New trial 2", "New census")
    assert with_data(document, data).study.data == data
