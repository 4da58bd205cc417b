from causal_core.data import Dataset
from causal_core.planning.changes import price
from causal_core.planning.costs import Costs
from causal_core.planning.documents import with_data
from tests.support.studies import sketch

CONFOUNDED = sketch("Z->X->Y Z->Y", data=[{"measured": ["X", "Y"]}, {"measured": ["Z"]}])
DATA = CONFOUNDED.study.data


def test_a_measurement_costs_one_and_randomising_five():
    assert price(DATA, (Dataset(("X", "Y", "Z")), DATA[1])) == (1, ())
    assert price(DATA, (*DATA, Dataset(("Y",), ("X",)))) == (6, ())


def test_reordering_or_dropping_datasets_is_free():
    assert price(DATA, DATA[::-1]).cost == price(DATA, DATA[1:]).cost == 0


def test_changing_a_design_is_paid_for_as_a_new_dataset():
    assert price(DATA, (Dataset(("Y",), ("X",)), DATA[1])).cost == 6
    assert price(DATA, (*DATA, Dataset(("Y",), given=("X", "Z")))).cost == 3


def test_a_limit_that_is_ignored_is_named():
    costs = Costs.of(CONFOUNDED.with_nodes({"X": {"limits": ("not_randomisable",), "randomise_cost": 40}}))
    assert price(DATA, (*DATA, Dataset(("Y",), ("X",))), costs) == (41, ("X can’t be randomised.",))


def test_moving_a_node_or_writing_a_note_leaves_the_costs_equal():
    assert Costs.of(CONFOUNDED.with_nodes({"X": {"position": (1, 2), "note": "why"}})) == Costs()


def test_new_datasets_get_named_cards_and_the_default_one_keeps_its_name():
    document = sketch("X->Y")
    data = (*document.study.data, Dataset(("Y",), ("X",)), Dataset(("X",), ("Y",)), Dataset(("X",)))
    assert with_data(document, data).dataset_names == ("Main dataset", "New trial", "New trial 2", "New census")
    assert with_data(document, data).study.data == data
