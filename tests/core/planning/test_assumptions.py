import random
from itertools import permutations

import pytest

from causal_core.answer import Verdict
from causal_core.diagram import Link
from causal_core.errors import CycleError
from causal_core.identify.solver import solve
from causal_core.limits import Budget
from causal_core.models.linear import has_linear_form, wrong_with_each
from causal_core.planning.assumptions import assumptions, with_link
from causal_core.planning.statements import caveats, statement
from causal_core.tables import TooWideError
from tests.support.exact import is_right
from tests.support.figures import FIGURES
from tests.support.incomplete import incomplete_studies
from tests.support.plans import derivable
from tests.support.studies import random_document, sketch
from tests.support.varied import varied_studies


def hung_on(document, **options):
    return assumptions(document.study, solve(document.study), **options)


def every_denser_study(study):
    diagram = study.diagram
    links = {make(*ends) for ends in permutations(diagram.order, 2) for make in (Link.arrow, Link.arc)}
    links |= {Link.arrow(square, name) for square in diagram.squares.values() for name in diagram.order}
    for link in links - set(diagram.links):
        try:
            yield link, with_link(study, link)
        except CycleError:
            continue


def test_exactly_the_links_that_make_the_formula_wrong_are_listed(monkeypatch):
    monkeypatch.setattr("causal_core.models.counterexample.find_counterexample", lambda *_: None)  # Slow, and apart.
    checked = 0
    for seed in range(50):
        study = random_document(random.Random(seed), 4).study
        if (answer := solve(study, counterexample="never")).formula is None:
            continue
        found = {a.link: a.verdict for a in assumptions(study, answer).breaking}
        for link, denser in every_denser_study(study):
            assert (link in found) == (not is_right(denser, answer.formula)), (seed, link)
            if link in found:
                assert (found[link] is Verdict.DERIVABLE) == derivable(denser, denser.data), (seed, link)
                checked += 1
    assert checked > 50


def test_a_linear_model_finds_wrong_just_the_formulas_that_a_discrete_one_does():
    wrong = 0
    for study in (*varied_studies(2, 120, sizes=(4, 5)), *incomplete_studies(2, 60)):
        formula = solve(study, counterexample="never", steps=False).formula
        if formula is not None and has_linear_form(formula, study):
            denser = dict(every_denser_study(study))
            expected = [not is_right(each, formula) for each in denser.values()]
            assert wrong_with_each(list(denser), formula, study) == expected, study
            wrong += sum(expected)
    assert wrong > 200


def test_another_formula_is_told_apart_from_nothing_working():
    found = hung_on(sketch("Z->X->M->Y Z->Y", data=[{"measured": ["Z", "X", "M", "Y"]}]))
    assert Link.arc("X", "Y") in found.links(Verdict.DERIVABLE)  # The front door is left.
    assert Link.arc("X", "M") in found.links(Verdict.IMPOSSIBLE)
    assert not found.links(Verdict.UNDECIDED)


def test_causes_of_selection_and_population_differences_count():
    assert Link.arrow("Y", "S") in hung_on(FIGURES["4D"]).links(Verdict.IMPOSSIBLE)
    assert Link.arrow("source", "Y") in hung_on(FIGURES["5C"]).links(Verdict.IMPOSSIBLE)


def test_what_is_not_refuted_is_undecided_and_never_impossible(monkeypatch):
    monkeypatch.setattr("causal_core.models.counterexample.find_counterexample", lambda *_: None)
    found = hung_on(FIGURES["4D"])
    assert Link.arrow("Y", "S") in found.links(Verdict.UNDECIDED)
    assert Link.arrow("Y", "S") not in found.links(Verdict.IMPOSSIBLE)


def test_links_that_there_was_no_time_for_are_owned_up_to():
    found = hung_on(FIGURES["4D"], budget=Budget(1e-9))
    assert not found.breaking
    assert f"{found.unexamined} more absent links were not tried in the time." in caveats(found, FIGURES["4D"].study)


def test_a_diagram_too_wide_for_arithmetic_falls_back_on_the_derivation(monkeypatch):
    def too_wide(*_, **__):
        raise TooWideError

    monkeypatch.setattr("causal_core.models.model.random_model", too_wide)
    monkeypatch.setattr("causal_core.models.linear._MOST_NODES", 0)
    found = hung_on(sketch("X->Y"))
    assert (found.links(Verdict.IMPOSSIBLE), found.exact) == ((Link.arc("X", "Y"),), False)


@pytest.mark.parametrize(
    ("link", "absent"),
    [
        (Link.arrow("pH", "Y"), "pH has no direct effect on Y."),
        (Link.arc("Y", "pH"), "Y and pH share no hidden cause."),
        (Link.arrow("Y", "S"), "Selection (“S”) does not depend directly on Y."),
        (Link.arrow("site", "Y"), "Y arises in the same way in “site” as in the target population."),
    ],
)
def test_an_absent_link_in_words(link, absent):
    study = sketch("pH Y", selection={"S": []}, populations={"site": []}).study
    assert statement(link, study, present=False) == absent
