import random
from collections import Counter
from itertools import chain

import pytest

from causal_core.criteria import textbook
from causal_core.criteria.bearing import best_checklists, checklists_for
from causal_core.criteria.front_door import front_door_set
from causal_core.criteria.pair_checklist import adjustment_pair
from causal_core.criteria.reading import Reader
from causal_core.errors import StudyError
from causal_core.formula.tree import Term, product, summed
from causal_core.separation.independence import Independence
from causal_core.separation.separators import d_separation
from tests.support.exact import are_equal, assert_right, is_right
from tests.support.figures import FIGURES
from tests.support.sets import subsets
from tests.support.studies import random_document


def failures(checklist):
    return [str(condition.witness or condition.lacks) for condition in checklist.conditions if not condition.holds]


def test_d_separation_in_figure_2():
    study = FIGURES["2A"].study
    for given, separated in ((("X", "Z3", "W2"), True), (("X", "Z3", "W3"), False)):
        assert d_separation(study.diagram, ("Z1",), ("Y",), given).separated == separated
        assert are_equal(study, Term(("Y",), given=given), Term(("Y",), given=(*given, "Z1"))) == separated


def test_the_cut_graphs_of_figure_2():
    diagram = FIGURES["2A"].diagram
    assert set(map(str, Independence((), (), cut_into=("X",)).cut_links(diagram))) == {"W1 → X", "Z3 → X"}
    assert set(map(str, Independence((), (), cut_out_of=("X",)).cut_links(diagram))) == {"X → W3"}


@pytest.mark.parametrize("members", ["Z1 Z2 Z3", "Z1 Z3", "W1 Z3", "W2 Z3"])
def test_the_back_door_sets_of_figure_2(members):
    study = FIGURES["2A"].study
    assert_right(study, textbook.back_door(study, 0, members.split()).formula)


def test_a_failed_back_door_condition_has_its_witness():
    study = FIGURES["2A"].study
    assert failures(textbook.back_door(study, 0, ["Z3"])) == ["X ← W1 ← Z1 → Z3 ← Z2 → W2 → Y"]
    assert failures(textbook.back_door(study, 0, ["Z1", "Z3", "W3"])) == ["X → W3"]


def test_the_front_door_of_equation_10():
    study = FIGURES["2A front door"].study
    door, back = best_checklists(study)
    assert (door.title, door.members, back.holds) == ("Front-door criterion", ("W3",), False)
    assert_right(study, door.formula)


@pytest.mark.parametrize(("figure", "dataset", "members"), [("3A", 0, []), ("3B", 1, ["Z2"])])
def test_surrogate_experiments(figure, dataset, members):
    study = FIGURES[figure].study
    assert_right(study, textbook.surrogate_experiment(study, dataset, members).formula)


@pytest.mark.parametrize(("figure", "witness"), [("3C", "X ↔ Y"), ("3D", "Z → Y")])
def test_surrogate_experiments_that_fail(figure, witness):
    assert failures(textbook.surrogate_experiment(FIGURES[figure].study, 1, [])) == [witness]


def test_only_one_set_of_figure_4d_is_a_selection_back_door():
    study = FIGURES["4D"].study
    assert_right(study, textbook.selection_back_door(study, 0, ["W2", "Z3"]).formula)
    for other in ("T1", "Z1", "Z2"):
        blocks, separates, *_ = textbook.selection_back_door(study, 0, [other, "Z3"]).conditions
        assert (blocks.holds, str(separates.witness)) == (True, "Y ← W2 → S")


def test_without_its_census_figure_4d_fails_on_the_data_alone():
    (checklist,) = best_checklists(FIGURES["4D without census"].study)
    assert [condition.holds for condition in checklist.conditions] == [True, True, True, False]


@pytest.mark.parametrize(("figure", "members"), [("4F", ("Z",)), ("5A", ("Z",)), ("5B", ()), ("5C", ("Z",))])
def test_s_admissibility(figure, members):
    study = FIGURES[figure].study
    checklist = best_checklists(study)[0]
    assert (checklist.title.split(":")[0], checklist.members) == ("S-admissibility", members)
    assert_right(study, checklist.formula)


def test_figure_5d_is_not_s_admissible():
    assert failures(textbook.s_admissibility(FIGURES["5D"].study, 0, ["Z"])) == ["Y ↔ Z ← source"]


@pytest.mark.parametrize("figure", ["4F", "5B", "5C"])
def test_reweighting_by_the_plain_distribution_is_wrong_where_the_paper_says_so(figure):
    study = FIGURES[figure].study
    within = Term.read(0, study.data[0], ("Y",), ("Z",))
    assert not is_right(study, summed(["Z"], product([within, Term(("Z",))])))


def test_theorem_2():
    study = FIGURES["external data"].study
    assert_right(study, textbook.selection_recovery(study, 0, ["W2", "Z3"]).formula)
    assert not textbook.selection_recovery(study, 0, ["W2"]).holds


def test_an_adjustment_pair_is_shown_where_the_selection_back_door_fails():
    study = FIGURES["adjustment pair"].study
    pair, back_door = best_checklists(study)
    assert (pair.title, set(pair.members), back_door.holds) == ("Adjustment pair", {"Z1", "Z2", "Z3"}, False)
    assert_right(study, pair.formula)
    assert failures(adjustment_pair(study, ["Z1", "Z2"])) == ["X2 → Z3 → Z2 ↔ Y"]


def test_the_conditions_of_an_adjustment_pair_agree_with_its_verdict():
    verdicts = set()
    for seed in range(400):
        study = random_document(random.Random(seed), 5).study
        for part in subsets([name for name in study.diagram.variables if name not in study.query.variables]):
            if study.query.do and (checklist := adjustment_pair(study, part)):
                assert checklist.holds == all(condition.holds for condition in checklist.conditions), (seed, part)
                verdicts.add(checklist.holds)
    assert verdicts == {True, False}


def test_a_criterion_refuses_a_dataset_of_another_design():
    with pytest.raises(StudyError, match="back_door"):
        textbook.back_door(FIGURES["4B"].study, 0, [])


def test_whatever_set_meets_a_criterion_gives_an_exact_formula():
    met = Counter()
    for seed in range(700):
        study = random_document(random.Random(seed), 5, arrows=0.35, arcs=0.1, plain=seed % 7 == 0).study
        others = [name for name in study.diagram.variables if name not in study.query.variables]
        for checklist in chain(best_checklists(study), *(checklists_for(study, part) for part in subsets(others))):
            assert checklist.holds == all(condition.holds for condition in checklist.conditions), seed
            if checklist.holds:
                met[checklist.title] += 1
                assert_right(study, checklist.formula)
    assert len(met) == 9, met


def test_a_front_door_is_found_whenever_there_is_one():
    doors = 0
    for seed in range(600):
        study = random_document(random.Random(seed), 6, arrows=0.45, arcs=0.1, plain=True).study
        reader = Reader(study)
        if reader.graph.descendants(reader.asked.do) & reader.asked.outcomes:
            others = [name for name in study.diagram.variables if name not in study.query.variables]
            meeting = [set(part) for part in subsets(others) if textbook.front_door(study, 0, part).holds]
            found = set(reader.names(front_door_set(reader.graph, reader.asked, reader.graph.nodes)))
            assert (found in meeting) if meeting else not found, seed
            doors += bool(found)
    assert doors > 15
