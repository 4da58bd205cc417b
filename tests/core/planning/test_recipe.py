from causal_core.identify.solver import solve
from causal_core.planning.recipe import recipe
from tests.support.figures import FIGURES
from tests.support.studies import sketch


def recipe_for(document, *names):
    return recipe(solve(document.study).formula, document.query, names or document.dataset_names)


def test_adjustment_is_standardising_or_weighting_by_the_propensity():
    how = recipe_for(sketch("Z->X->Y Z->Y"), "Survey")
    assert how.steps[:2] == ("In “Survey”, model Y given X and Z.", "From “Survey”, take the distribution of Z.")
    assert how.steps[2].startswith("Standardise: predict Y from the model in every stratum of Z")
    assert "1 / P(its own X | Z)" in how.weighting
    assert how.strata == ("“Survey” needs units at every combination of X and Z.",)


def test_transport_standardises_to_the_target_within_levels_of_the_treatment():
    how = recipe_for(FIGURES["5C"], "Trial", "Survey")
    assert how.steps[0] == "In “Trial”, model Y given X and Z."
    assert how.steps[1] == "From “Survey”, take the distribution of Z within each level of X."
    assert "1 / P" not in how.weighting
    assert "from “Survey”" in how.weighting
    assert how.strata == (
        "“Trial” needs units at every combination of X and Z, also in strata that only “Survey” shows to exist.",
        "“Survey” needs units at every level of X.",
    )


def test_the_front_door_is_not_passed_off_as_standardising():
    how = recipe_for(sketch("X->M->Y X<->Y"), "Survey")
    assert how.steps[-1].startswith("Combine these estimates as the formula says")
    assert (how.weighting, how.strata) == ("", ("“Survey” needs units at every combination of X and M.",))


def test_a_variable_that_is_free_in_the_formula_may_take_any_level():
    steps = recipe_for(FIGURES["3A"]).steps
    assert "no standardising or weighting is needed" in steps[1]
    assert steps[2].startswith("Use any level of Z.")
