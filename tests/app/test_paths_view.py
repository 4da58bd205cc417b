import random
from dataclasses import replace

import pytest
from markupsafe import Markup

from causal_canvas.analyses import Result
from causal_canvas.views import paths, verdict
from tests.support.analyses import html
from tests.support.figures import FIGURES
from tests.support.studies import random_document, sketch

CONFOUNDED = sketch("A->X->M->Y A->Y B->X B->Y X->C Y->C")


def text(view, document, **state):
    return Markup(html(view, document, **state)).striptags()


@pytest.mark.parametrize(
    ("document", "conditioned", "line"),
    [
        (CONFOUNDED, "", "An unadjusted estimate is biased."),
        (CONFOUNDED, "A", "Adjusting for A is not enough. The biasing path X ← B → Y is open."),
        (CONFOUNDED, "A B", "Adjusting for A and B is enough."),
        (CONFOUNDED, "A B M", "Adjusting for M adds bias. M is a mediator"),
        (sketch("A->X->Y A->K B->K->D B->Y"), "D", "Adjusting for D adds bias."),
        (sketch("Z->X->Y Z->Y Z<->X Z<->Y"), "Z", "Adjusting for Z is not enough."),
        (sketch("X->Y"), "", "No adjustment is needed."),
        (sketch("X->Y", selection={"S": ["Y"]}), "", "An unadjusted estimate is biased. The generalising path S ← Y"),
        (sketch("U->X->Y U->Y", latent=["U"]), "U", "You can’t adjust for U."),
        (FIGURES["4D without census"], "W2 Z3", "needs more data. Needs unbiased data on Z3 and W2"),
    ],
)
def test_the_conditioned_line(document, conditioned, line):
    assert line in text(paths.conditioned_line, replace(document, conditioned=tuple(conditioned.split())))


def test_a_part_of_the_answers_set_is_shown_as_a_step_towards_it():
    halfway = replace(CONFOUNDED, conditioned=("A",))
    line = "So far, only A is conditioned on. The biasing path X ← B → Y is open. Add B, as the answer does"
    assert line in text(verdict.render, halfway)
    assert "So far" not in text(verdict.render, replace(CONFOUNDED, conditioned=("A", "M")))
    assert "So far" not in text(verdict.render, sketch("Z->X->M->Y Z->Y X<->Y", conditioned=["Z"]))


def test_supported_sets_come_before_shorter_ones_that_lack_data():
    document = sketch("R->P->X->Y R->Q->X R->Y", data=[{"measured": ["X", "Y", "P", "Q"]}])
    shown = text(paths.render, document)
    assert shown.index("has all that is needed") < shown.index("Needs R measured")


def test_the_front_door_has_no_set_but_is_answered_another_way():
    shown = text(paths.render, sketch("X->M->Y X<->Y"))
    assert "No set works." in shown
    assert "another way" in shown
    assert "another way" not in text(paths.render, sketch("X->Y X<->Y"))


def test_a_long_list_says_that_it_is_cut():
    document = sketch("X->Y " + " ".join(f"A{i}->X A{i}->B{i}->Y" for i in range(9)))
    assert "Show more sets" in text(paths.render, document)
    assert "The list is cut at 300 sets" in text(paths.render, document, SetOptions={"count": 10**9})


def test_unfinished_or_failed_work_is_never_shown_as_an_answer():
    class Unfinished:
        def __init__(self, state):
            self.state = state

        def value(self, *_, **__):
            return Result(None, self.state, "It broke.")

        def stream(self, *_, **__):
            return Result((), self.state, "It broke.")

    test = {"shown": True, "left": ["A"], "right": ["Y"]}
    for state in ("working", "failed"):
        for view in (paths.render, paths.conditioned_line):
            shown = html(view, CONFOUNDED, Unfinished(state), SeparationTest=test)
            assert ("It broke." in shown) == (state == "failed")
            assert not any(claim in shown for claim in ("No set", "is open", "enough", "d-separated"))


def test_any_study_is_drawn_with_any_options_even_stale_ones():
    for seed in range(60):
        rng = random.Random(seed)
        document = random_document(rng, 6, arcs=0.05)
        document = replace(document, conditioned=tuple(rng.sample(document.diagram.order, 2)))
        names = [*document.diagram.nodes, "deleted"]
        options = {
            "shown": True,
            "listing": rng.choice(["minimal", "smallest", "optimal", "all"]),
            "direct": seed % 3 < 1,
        }
        options |= {"required": rng.sample(names, 1), "excluded": rng.sample(names, 1), "slot": "required"}
        test = {"shown": True, "slot": "left", "name": rng.choice(names)}
        test |= {slot: rng.sample(names, 2) for slot in ("left", "right", "given")}
        shown = html(paths.render, document, SetOptions=options, SeparationTest=test)
        assert "data-sets" in shown or "data-no-set" in shown, seed
        assert "deleted" not in shown, seed
        assert "data-adjustment" in html(paths.conditioned_line, document), seed


def test_names_stay_text():
    name = "<b>&"
    document = sketch(f"{name}->X->Y {name}->Y", conditioned=[name])
    shown = html(paths.render, document) + html(paths.conditioned_line, document)
    assert "<b>" not in shown
    assert "Adjusting for &lt;b&gt;&amp; is enough." in shown
