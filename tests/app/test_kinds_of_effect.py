"""The effect on the treated, direct and indirect effects, and a latent treatment or outcome, in the editor."""

import re
from dataclasses import replace
from statistics import fmean
from typing import get_args

import pytest

from causal_canvas.edits import DeclinedError
from causal_canvas.edits.nodes import Delete, Rename
from causal_canvas.edits.question import SetEffect, ToggleRole
from causal_canvas.edits.roles import SetRole, holders
from causal_canvas.edits.text import SetText, revise
from causal_canvas.views import design, frame, numbers
from causal_canvas.views.formula import typeset
from causal_canvas.views.numbers.estimate_chart import estimates
from causal_core import (
    StudyError,
    Verdict,
    analysis,
    derivation,
    from_json,
    methods_paragraph,
    parse,
    solve,
    to_json,
    variable_roles,
    verdict_notes,
)
from causal_core.annotations import Attempt
from causal_core.data import Effect
from causal_core.diagram import Link
from causal_core.formats.answer_text import formula_latex, formula_text
from causal_core.formats.dagitty import to_dagitty
from causal_core.formats.export import caveat, export
from causal_core.formats.line_words import EVERYTHING
from causal_core.formats.lines import to_lines
from causal_core.models.counterfactuals import effect_across_worlds
from causal_core.models.estimators import estimators_for, true_effect
from causal_core.models.strengths import chosen_strengths, structural_model
from causal_core.planning.assumptions import assumptions
from causal_core.planning.costs import Costs
from causal_core.planning.remedies import remedies
from causal_core.teaching.marks.questions import mark_verdict
from causal_core.teaching.marks.values import ExerciseProblem
from causal_core.teaching.setting import as_exercise
from tests.support.analyses import AtOnce

EFFECTS = get_args(Effect)


def asking(links, effect="total"):
    return SetEffect(effect).apply(parse(f"{links}; treatment: X; outcome: Y"))


def mediated(effect):
    return asking("C -> X -> M -> Y; X -> Y; C -> M; C -> Y", effect)


WITNESSED = ToggleRole("mediator", "L").apply(asking("X -> L -> M -> Y; L -> Y; X -> Y", "direct"))
SURVEY = "X -> Y; X <-> Y; dataset: Survey; measured: X, Y"
SUBTRACTED = asking(f"{SURVEY}; dataset: Trial; randomised: X; measured: Y", "treated")
UNUSUAL = {
    "subtraction": SUBTRACTED,
    "later condition": asking("C -> X -> Y -> W; C -> Y; C -> W; given: W", "treated"),
    "ambiguous": parse("X -> W -> M -> Y; X -> Y; treatment: X; outcome: Y; mediators: M; given: W"),
    "chained witness": parse("X -> L -> W -> Y; L -> Y; treatment: X, W; outcome: Y; effect: on the treated"),
}


def drawn(document, **view_state):
    return frame.render(document, view_state, AtOnce())


@pytest.mark.parametrize("effect", EFFECTS)
def test_each_kind_survives_the_file_the_text_and_a_rename(effect):
    document = mediated(effect)
    assert document.query.effect == effect
    assert from_json(to_json(document)).query == parse(to_lines(document)).query == document.query
    renamed = Rename("M", "Dose").apply(document).query
    assert (renamed.effect, "M" in (*renamed.do, *renamed.mediators, *renamed.held)) == (effect, False)
    assert ("the kind of effect" in caveat(document, "dagitty")) == (effect != "total")


@pytest.mark.parametrize("effect", get_args(Effect))
def test_each_kind_survives_typing_while_the_treatment_is_off(effect):
    document = mediated(effect)
    waiting = SetRole("X", "treatment", False).apply(document)
    typed = SetText(f"{to_lines(waiting)}New -> Y").apply(waiting)
    assert "New" in typed.diagram.variables
    assert SetRole("X", "treatment").apply(typed).query == document.query
    assert ("the kind of effect" in revise(waiting, to_dagitty(waiting)).losses) == (effect != "total")


def test_mediators_are_kept_from_kind_to_kind_and_without_them_the_effect_is_total():
    controlled = SetEffect("controlled").apply(WITNESSED)
    assert (controlled.query.do, controlled.query.held) == (("X", "M"), ("M",))
    indirect = SetEffect("indirect").apply(controlled)
    assert (indirect.query.do, indirect.query.mediators) == (("X",), ("M",))
    for document in (controlled, indirect):
        assert Delete(("M",), ()).apply(document).query == WITNESSED.query.total
    with pytest.raises(DeclinedError, match="Draw a mediator"):
        asking("X -> Y", "direct")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("effect: indirect", "needs a line such as “mediators"),
        ("effect: on the treated; mediators: M", "doesn’t go with"),
        ("effect: sideways", "one of “total”"),
        ("mediators: X", "can’t be both"),
    ],
)
def test_text_that_is_no_one_kind_of_effect_is_refused(lines, message):
    with pytest.raises(StudyError, match=message):
        parse(f"X -> M -> Y; treatment: X; outcome: Y; {lines}")


@pytest.mark.parametrize(
    "document",
    [
        mediated("indirect"),
        mediated("untreated"),
        WITNESSED,
        asking("X -> M -> Y; X -> Y; M <-> Y", "direct"),
        *UNUSUAL.values(),
    ],
    ids=["indirect", "untreated", "witness", "district", *UNUSUAL],
)
def test_every_part_of_the_page_takes_the_question(document):
    states = [{"OpenTab": {"tab": tab}, "TwoWorlds": {"shown": True}} for tab in ("paths", "why", "implications")]
    states += [{"OpenTab": {"tab": "design"}, "DesignPart": {"part": part}} for part in get_args(design.Part)]
    states += [{"OpenTab": {"tab": "numbers"}, "NumbersPart": {"part": part}} for part in get_args(numbers.Part)]
    states += [{"OpenDialog": {"dialog": dialog}} for dialog in ("export", "share", "formula")]
    for state in (*states, *({"Presenting": {"on": True, "shown": shown}} for shown in range(6))):
        page = drawn(document, **state)
        assert "doesn’t cover" not in page["tabs"], state
        assert "data-adjustment" not in page["verdict"], state


def test_what_knows_only_total_effects_declines():
    assert "doesn’t cover direct and indirect" in drawn(mediated("direct"), OpenTab={"tab": "by_hand"})["tabs"]
    with pytest.raises(StudyError, match="doesn’t cover the effect on the treated"):
        export(mediated("treated"), "r-dosearch")


def test_a_no_among_the_treated_says_what_two_levels_would_change():
    assert "more data could answer it" in drawn(asking(SURVEY, "treated"))["verdict"]
    with_trial = SUBTRACTED
    verdict = drawn(with_trial)["verdict"]
    assert "Can be answered for a binary treatment" in verdict
    assert "Can’t be answered" not in verdict
    assert "provided that the treatment is binary" in str(methods_paragraph(with_trial))
    why = drawn(with_trial, OpenTab={"tab": "why"}, TwoWorlds={"shown": True})["tabs"]
    assert why.index("Subtract those who took it anyway") < why.index("give X three levels")
    assert mark_verdict(ExerciseProblem.of(as_exercise(with_trial, "recoverable")), Attempt(yes=True)).right is None


def test_a_formula_for_two_levels_says_so_wherever_it_is_copied():
    formula = solve(SUBTRACTED).best.formula
    for text in (formula_text(SUBTRACTED, formula), derivation(SUBTRACTED).splitlines()[-1]):
        assert text.endswith("for binary X ≠ X*")
    for latex in (formula_latex(SUBTRACTED, formula), derivation(SUBTRACTED, latex=True).partition("So ")[2]):
        assert r"\text{for binary } X \neq X^{*}" in latex
    assert "for binary\xa0<var>X</var>" in typeset(formula, SUBTRACTED)
    assert "only if X is binary" in str(analysis(SUBTRACTED))


def test_subtraction_has_numbers_that_equal_the_truth():
    estimators = estimators_for(SUBTRACTED, solve(SUBTRACTED).best.formula)
    derived = estimates(SUBTRACTED.study, chosen_strengths(SUBTRACTED), estimators, (4_000, 4_000)).rows[-1]
    assert (derived.estimator.kind, derived.unbiased) == ("derived", True)
    assert fmean(derived.spread.estimates) == pytest.approx(derived.value, abs=0.01)
    assert 'data-estimate="derived"' in drawn(SUBTRACTED, OpenTab={"tab": "numbers"})["tabs"]


def test_plans_among_the_treated_offer_a_trial_for_two_levels():
    document = asking(SURVEY, "treated")
    found = remedies(document.study)
    assert (found.plans, found.if_binary[0].data[-1].do) == ((), ("X",))
    assert solve(replace(document.study, data=found.if_binary[0].data)).if_binary is Verdict.DERIVABLE
    assert "If the treatment has two levels" in drawn(document, OpenTab={"tab": "design"})["tabs"]
    assert not remedies(SUBTRACTED.study).if_binary[0].changes


def test_a_later_condition_is_said_to_be_under_the_treatment():
    document = UNUSUAL["later condition"]
    assert "the two arms aren’t the same people" in drawn(document)["verdict"]
    assert "levels of W under the treatment that is set" in str(methods_paragraph(document))


@pytest.mark.parametrize(
    ("effect", "words"),
    [("controlled", "controlled direct effect of X on Y, holding M"), ("untreated", "among the untreated")],
)
def test_the_methods_paragraph_names_the_kind(effect, words):
    assert words in str(methods_paragraph(mediated(effect)))


def test_the_canvas_tells_the_paths_apart_and_lights_the_witness():
    page = drawn(WITNESSED)
    found = {"".join(link["link"]): link["side"] for link in page["scene"]["links"]}
    assert found == {"X->L": "both", "L->M": "indirect", "M->Y": "indirect", "L->Y": "direct", "X->Y": "direct"}
    assert [node["name"] for node in page["scene"]["nodes"] if node.get("witness")] == ["L"]
    assert "indirect path" in page["legend"]
    assert "no experiment can check" in drawn(SetRole("L", "mediator").apply(WITNESSED))["verdict"]


@pytest.mark.parametrize(
    ("links", "crossed"), [("X -> M -> Y; X -> Y", True), ("X -> M -> Y", False), ("M <- X -> Y", False)]
)
def test_only_direct_and_indirect_paths_together_need_an_assumption_across_worlds(links, crossed):
    document = SetRole("M", "mediator").apply(parse(f"{links}; treatment: X; outcome: Y"))
    assert ("no experiment can check" in drawn(document)["verdict"]) == crossed
    assert ("no experiment can test" in str(methods_paragraph(document))) == crossed


def test_numbers_give_each_effect_and_the_parts_add_up():
    truths = {}
    for effect in EFFECTS:
        document = mediated(effect)
        estimators = estimators_for(document, solve(document.study).formula)
        found = estimates(document.study, chosen_strengths(document), estimators, None)
        assert [row.estimator.kind for row in found.rows if row.unbiased] == ["derived"]
        truths[effect] = found.truth
    assert truths["direct"] + truths["indirect"] == pytest.approx(truths["total"])
    assert min(truths["treated"], truths["untreated"]) < truths["total"] < max(truths["treated"], truths["untreated"])
    model, query = structural_model(mediated("direct")), mediated("direct").query
    assert effect_across_worlds(model, query) == pytest.approx(true_effect(model.compiled, query))


def test_a_plan_measures_what_confounds_the_mediator_and_the_outcome():
    document = asking("X -> M -> Y; X -> Y; C -> M; C -> Y; dataset: Trial; randomised: X; measured: M, Y", "direct")
    assert solve(document.study).verdict is Verdict.IMPOSSIBLE
    assert remedies(document.study).plans[0].data[0].measured == ("M", "Y", "C")


def test_the_answer_hangs_on_there_being_no_witness():
    study = replace(WITNESSED, diagram=parse("X -> L -> M -> Y; X -> Y").diagram).study
    assert Link.arrow("L", "Y") in assumptions(study, solve(study)).links(Verdict.IMPOSSIBLE)


@pytest.mark.parametrize(("name", "role"), [("X", "treatment"), ("Y", "outcome")])
def test_a_latent_treatment_or_outcome_gets_an_explained_no(name, role):
    before = asking(f"X -> Y; {name} -> Reported")
    document = SetRole(name, "latent").apply(before)
    assert document.query == before.query
    assert name in holders(from_json(to_json(document)))["latent"]
    verdict = drawn(document)["verdict"]
    assert 'data-verdict="impossible"' in verdict
    assert "Reported can’t stand in" in verdict
    assert not remedies(document.study, Costs.of(document)).plans
    assert SetRole(name, "latent", False).apply(document).study == before.study
    unasked = SetRole(name, role, False).apply(document)
    assert (unasked.diagram.latent, unasked.node(name).limits) == ((name,), ())
    assert SetRole(name, role).apply(unasked).study == document.study


@pytest.mark.parametrize("data", ["", "dataset: Survey\n  measured: everything"])
@pytest.mark.parametrize("name", ["X", "Y"])
def test_a_treatment_or_outcome_can_be_made_latent_in_text(name, data):
    text = f"X -> Y\n{name} -> Reported\ntreatment: X\noutcome: Y\n{data}\n".replace("everything", EVERYTHING)
    before = parse(text)
    typed = SetText(f"{text}latent: {name}").apply(before)
    assert typed.study == SetRole(name, "latent").apply(before).study
    assert "Reported can’t stand in" in drawn(typed)["verdict"]
    assert f"latent: {name}\n" in to_lines(typed)
    assert holders(parse(to_lines(typed)))["latent"] == (name,)
    again = SetText(text).apply(typed)
    assert (again.study, again.node(name).limits) == (before.study, ())
    with pytest.raises(StudyError, match="which is latent"):
        parse(f"{text}latent: {name}; dataset: Trial; measured: X, Y")


def test_a_recanting_witness_has_two_worlds_that_list_their_units():
    why = drawn(WITNESSED, OpenTab={"tab": "why"})["tabs"]
    assert re.findall(r"<td>(\d)</td>", why) == [*"001", *"111", *"010", *"100"]
    assert "Download both worlds" in why


@pytest.mark.parametrize("effect", ["treated", "untreated"])
def test_the_method_names_the_people_that_it_standardises_to(effect):
    document = asking("C -> X -> Y; C -> Y", effect)
    assert solve(document).method == f"Standardising to the {effect}"
    assert f"by standardising to the {effect} over C" in methods_paragraph(document).paragraph


@pytest.mark.parametrize("effect", EFFECTS)
def test_the_methods_of_a_trial_own_that_the_mediator_is_not_randomised(effect):
    trial = asking("X -> M -> Y; X -> Y; C -> M, Y; dataset: Trial; randomised: X; measured: C, M, Y", effect)
    owned = "every cause that Y may share with M" in methods_paragraph(trial).paragraph
    assert owned == (effect in ("direct", "indirect", "controlled"))


def test_a_mediator_that_is_held_fixed_is_not_said_to_be_compared():
    roles = {each.name: each.role for each in variable_roles(mediated("controlled"))}
    assert (roles["X"], roles["M"]) == ("Treatment", "Held fixed")


def test_what_to_ask_instead_of_a_witness_is_under_design_and_not_in_the_methods():
    assert "Count L among the" in drawn(WITNESSED, OpenTab={"tab": "design"})["tabs"]
    assert "Count L among the mediators" in remedies(WITNESSED.study).standing
    assert "Count L" not in methods_paragraph(WITNESSED).paragraph


@pytest.mark.parametrize(
    ("study", "zero"),
    [
        ("X -> M -> Y; X <-> M; mediators: M", True),
        ("X -> M -> Y; X <-> M; mediators: M; effect: indirect", False),
        ("X -> M; X -> Y; X <-> Y; mediators: M; effect: indirect", True),
        ("X -> M; X -> Y; X <-> Y; mediators: M", False),
        ("X -> M -> Y; M <-> Y; holding fixed: M", True),
        ("selection: S; X -> S; Y -> S", True),
        ("selection: S; X -> W; Y -> W, S; given: W", False),
    ],
)
def test_a_no_says_so_where_the_diagram_makes_the_effect_zero(study, zero):
    document = parse(f"{study}; treatment: X; outcome: Y")
    assert solve(document).verdict is Verdict.IMPOSSIBLE
    assert ("no-path" in {note.kind for note in verdict_notes(document)}) == zero
