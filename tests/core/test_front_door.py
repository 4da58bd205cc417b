"""Each public function is documented, with an example that runs, and takes a document or a study alike."""

import base64
import doctest
import html
import inspect
import re
import zlib
from collections import Counter
from copy import copy, deepcopy
from dataclasses import replace
from pathlib import Path
from pickle import dumps, loads

import msgspec
import pytest

import causal_core
from causal_canvas.edits.homework import SetStudent
from causal_canvas.examples.course import SET_NAMES, course_set
from causal_core import Dataset, Diagram, Query, Study, StudyError, parse
from causal_core.api.found import Found
from causal_core.teaching.problem_sets import answers_file

MANUAL = Path(__file__).parents[2] / "docs"
PUBLIC = {name: getattr(causal_core, name) for name in causal_core.__all__}
FUNCTIONS = [name for name, value in PUBLIC.items() if inspect.isfunction(value)]
CONFOUNDED = parse("Age -> Statin -> Stroke; Age -> Stroke; treatment: Statin; outcome: Stroke")
PLAIN = parse("X -> Y; treatment: X; outcome: Y")
BOW = parse("X -> Y; X <-> Y; treatment: X; outcome: Y")


def parameters(name):
    return list(inspect.signature(PUBLIC[name]).parameters.values())


NEED_ONLY_A_SUBJECT = [
    name
    for name in FUNCTIONS
    if [p.name for p in parameters(name) if p.default is p.empty] == ["subject"] and name != "recover_with_external"
]


@pytest.mark.parametrize("name", PUBLIC)
def test_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(PUBLIC[name], name, globs=dict(PUBLIC)):
        runner.run(example)
    assert not runner.failures
    assert runner.tries or name not in FUNCTIONS


@pytest.mark.parametrize("name", PUBLIC)
def test_the_manual_lists_it_and_its_sources(name):
    assert re.search(rf"`{name}\b", (MANUAL / "api.md").read_text(encoding="utf-8"))
    bibliography = (MANUAL / "bibliography.md").read_text(encoding="utf-8")
    source = " ".join((inspect.getdoc(PUBLIC[name]) or "").partition("Source:")[2].split())
    for author, year in re.findall(r"(\w+) \((\d{4})\)", source):
        assert re.search(rf"{author}\b.*\({year}\)", bibliography)


def test_only_the_products_own_files_edits_and_exercises_cite_nothing():
    files = {"load", "from_json", "to_json", "share_link", "report", "example", "summarise_rows"}
    edits_and_words = {"carry_out", "delete", "rename", "describe", "verdict_notes"}
    exercises = {"exercise", "practice_exercise", "problem_set", "mark_answers", "marks_table"}
    assert {name for name in FUNCTIONS if "Source:" not in PUBLIC[name].__doc__} == files | edits_and_words | exercises


@pytest.mark.parametrize("name", NEED_ONLY_A_SUBJECT)
def test_a_document_and_its_study_give_the_same_and_print_in_words(name):
    shown = str(PUBLIC[name](CONFOUNDED))
    assert shown == str(PUBLIC[name](CONFOUNDED.study))
    assert " at 0x" not in shown


def test_a_study_is_written_with_its_datasets():
    study = Study(CONFOUNDED.diagram, [Dataset("Stroke", do="Statin"), Dataset("Age")], Query("Stroke", do="Statin"))
    assert causal_core.from_json(causal_core.to_json(study)).study == study


def test_slips_are_named():
    with pytest.raises(StudyError, match="Did you mean “Age”"):
        causal_core.judge_adjustment(CONFOUNDED, "age")
    with pytest.raises(StudyError, match="Did you mean “Main dataset”"):
        causal_core.open_paths(CONFOUNDED, dataset="Main data")
    with pytest.raises(StudyError, match="no dataset at position 1"):
        causal_core.open_paths(CONFOUNDED, dataset=1)
    with pytest.raises(StudyError, match="no question"):
        causal_core.adjustment_sets(Diagram("X"))
    with pytest.raises(TypeError, match="Use parse"):
        causal_core.solve("X -> Y")


def test_showing_a_lazy_list_uses_none_of_it_up():
    found = Found(iter(range(100)))
    assert str(found).endswith("19\n…")
    assert list(found) == list(range(100))


def test_a_list_that_gave_up_while_shown_never_passes_for_complete():
    def giving_up():
        yield 1
        raise TimeoutError

    found = Found(giving_up())
    assert str(found) == "1\n…"
    assert next(found) == 1
    with pytest.raises(TimeoutError):
        next(found)


def test_savings_are_declined_where_there_is_no_answer_to_keep():
    with pytest.raises(StudyError, match="“impossible”"):
        causal_core.savings(BOW)


def test_a_report_holds_the_estimate_from_files_and_refuses_one_that_does_not_fit(tmp_path):
    (rows := tmp_path / "rows.csv").write_text("X,Y,count\n0,0,80\n0,1,20\n1,0,30\n1,1,70\n", encoding="utf-8")
    page = causal_core.report(PLAIN, {"Main dataset": rows}, further="all")
    assert re.search(r"Difference</th><td>0\.50* \(0\.38", page)
    assert "<h2>Testable implications</h2>" in page
    with pytest.raises(StudyError, match="no column for “Age”"):
        causal_core.report(CONFOUNDED, {0: rows})


def test_a_link_holds_the_study():
    packed = causal_core.share_link(CONFOUNDED, "https://example.org/#old").removeprefix(
        "https://example.org/#study=1."
    )
    assert parse(zlib.decompress(base64.urlsafe_b64decode(packed.removesuffix(".z") + "==")).decode()) == CONFOUNDED


def test_a_derivation_can_be_latex():
    assert r"\mid" in causal_core.derivation(CONFOUNDED, latex=True)


def test_files_of_answers_are_marked_and_a_stray_one_is_named(tmp_path):
    week = course_set(next(iter(SET_NAMES)))
    (tmp_path / "ada.json").write_text(answers_file(SetStudent("Ada").apply(week)), encoding="utf-8")
    (row,) = causal_core.mark_answers(week, tmp_path / "ada.json")
    assert (row.student, {grade.outcome for grade in row.grades}) == ("Ada", {"no answer"})
    with pytest.raises(StudyError, match=r"bob\.json: There is no such file"):
        causal_core.mark_answers(week, [tmp_path / "ada.json", tmp_path / "bob.json"])


def test_a_script_for_dagitty_says_that_its_sets_leave_out_missing_values():
    diagram = Diagram(arrows=[("X", "Y"), ("Y", "R")], indicators="R")
    study = Study(diagram, Dataset(["X", "Y"], missing={"Y": "R"}), Query("Y", do="X"))
    assert "missing values" in causal_core.export(study, "r-dagitty")
    assert "missing values" not in causal_core.export(CONFOUNDED, "r-dagitty")


def test_no_two_public_classes_share_a_name():
    sources = (path for folder in ("causal_core", "app") for path in (MANUAL.parent / folder).rglob("*.py"))
    names = Counter(name for path in sources for name in re.findall(r"(?m)^class ([A-Z]\w*)", path.read_text("utf-8")))
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize(
    ("name", "options", "said"),
    [
        ("open_paths", {"kind": "Causal"}, "Did you mean “causal”"),
        ("blocked_paths", {"kind": "backdoor"}, "one of: biasing, generalising, causal"),
        ("adjustment_sets", {"which": "minimum"}, "Did you mean “minimal”"),
        ("solve", {"counterexample": False}, "one of: auto, always, never"),
        ("export", {"to": "tex"}, "one of: json"),
        ("report", {"further": "saving"}, "Did you mean “savings”"),
    ],
)
def test_a_misspelt_option_is_refused(name, options, said):
    with pytest.raises(StudyError, match=said):
        PUBLIC[name](CONFOUNDED, **options)


@pytest.mark.parametrize("options", [{"topic": "confounder"}, {"level": 9}, {"level": "2"}])
def test_an_unknown_exercise_is_refused(options):
    with pytest.raises(StudyError, match="one of"):
        causal_core.practice_exercise(**options)


def test_what_is_empty_or_fails_is_falsy():
    sets = causal_core.adjustment_sets(CONFOUNDED)
    assert sets
    assert list(sets) == [("Age",)]
    assert causal_core.adjustment_sets(PLAIN)  # Its one set is the empty one.
    assert not causal_core.adjustment_sets(BOW)
    assert not causal_core.open_paths(CONFOUNDED, given="Age")
    for names, works in (("Age", True), ((), False)):
        assert bool(causal_core.judge_adjustment(CONFOUNDED, names)) is works


@pytest.mark.parametrize(
    "name", [name for name in NEED_ONLY_A_SUBJECT if "answer" in [p.name for p in parameters(name)]]
)
def test_an_answer_to_another_study_is_refused(name):
    assert str(PUBLIC[name](PLAIN, causal_core.solve(PLAIN))) == str(PUBLIC[name](PLAIN))
    for subject, other in ((BOW, PLAIN), (PLAIN, BOW), (CONFOUNDED, PLAIN), (PLAIN, CONFOUNDED)):
        with pytest.raises(StudyError, match="Solve it again"):
            PUBLIC[name](subject, causal_core.solve(other))
    treated = replace(CONFOUNDED, query=CONFOUNDED.query.asking_for("treated"))
    own = causal_core.solve(treated, steps=False)
    assert str(PUBLIC[name](treated, own))
    for answer in (causal_core.solve(CONFOUNDED, steps=False), causal_core.Answer(own.verdict, "Mine")):
        with pytest.raises(StudyError, match="Solve it again"):
            PUBLIC[name](treated, answer)


def test_a_no_to_another_study_is_refused():
    unmeasured = replace(PLAIN, data=Dataset("X"))
    assert causal_core.solve(unmeasured).verdict == causal_core.solve(BOW).verdict
    with pytest.raises(StudyError, match="Solve it again"):
        causal_core.derivation(unmeasured, causal_core.solve(BOW))


@pytest.mark.parametrize("kept", [lambda result: result, copy, deepcopy, lambda result: loads(dumps(result))])
def test_an_estimate_a_plan_or_a_saving_serves_only_its_own_study(kept):
    rows = {0: causal_core.simulated_rows(CONFOUNDED, 200)}
    for document, result, use in (
        (CONFOUNDED, causal_core.estimate(CONFOUNDED, rows), lambda x, e: causal_core.methods_paragraph(x, None, e)),
        (CONFOUNDED, causal_core.savings(CONFOUNDED).options[0], causal_core.carry_out),
        (BOW, causal_core.plans(BOW).plans[0], causal_core.carry_out),
    ):
        assert use(causal_core.tidy(document), kept(result))
        with pytest.raises(StudyError, match="for another study"):
            use(replace(document, query=document.query.asking_for("treated")), kept(result))


def test_a_study_in_another_order_is_the_same_study():
    one, other = (
        causal_core.parse(f"{lines}; treatment: X; outcome: Y") for lines in ("Z -> X -> Y; Z -> Y", "X -> Y <- Z -> X")
    )
    assert one.study != other.study
    estimate = causal_core.estimate(one, {0: causal_core.simulated_rows(one, 200)})
    assert "95%" in causal_core.methods_paragraph(other, estimate=estimate).paragraph
    assert causal_core.solve(causal_core.carry_out(other, causal_core.savings(one).options[0])).formula
    turned = replace(BOW, diagram=replace(BOW.diagram, variables=BOW.diagram.variables[::-1]))
    no = causal_core.solve(BOW, counterexample="always")
    assert causal_core.derivation(turned, no) == causal_core.derivation(BOW, no)


@pytest.mark.parametrize("more", ["X <-> Y", "latent: Z", "Y -> S; selection: S", "population: US; differs in: Z"])
def test_a_study_with_one_more_thing_is_another_study(more):
    lines = "Z -> X -> Y; Z -> Y; treatment: X; outcome: Y"
    saving = causal_core.savings(causal_core.parse(lines)).options[0]
    with pytest.raises(StudyError, match="for another study"):
        causal_core.carry_out(causal_core.parse(f"{lines}; {more}"), saving)


def test_an_answer_for_two_levels_is_none_for_any_number():
    study = replace(BOW, data=[Dataset(["X", "Y"]), Dataset("Y", do="X")], query=BOW.query.asking_for("treated")).study
    binary = causal_core.solve(study.with_binary_treatment, steps=False)
    assert binary.formula
    with pytest.raises(StudyError, match="Solve it again"):
        causal_core.derivation(study, binary)


def test_methods_take_only_an_estimate_that_adjusted_for_their_own_set():
    document = replace(causal_core.parse("Z -> X -> Y; Z -> W -> Y; treatment: X; outcome: Y"), conditioned=("Z",))
    estimate = causal_core.estimate(document, {0: causal_core.simulated_rows(document, 400)})
    assert "standardising over Z" in causal_core.methods_paragraph(document, estimate=estimate).paragraph
    with pytest.raises(StudyError, match="another chosen set"):
        causal_core.methods_paragraph(replace(document, conditioned=("W",)), estimate=estimate)
    with pytest.raises(TypeError, match="a result of estimate"):
        causal_core.methods_paragraph(document, estimate=causal_core.solve(document))


def test_a_result_s_origin_is_no_part_of_its_value():
    answer = causal_core.solve(PLAIN)
    bare = msgspec.structs.replace(answer)
    assert (answer.origin, bare.origin) == (PLAIN.study, None)
    for seen in (lambda same: same, hash, repr, msgspec.json.encode):
        assert seen(answer) == seen(bare)


def test_marks_serve_only_their_own_problem_set(tmp_path):
    one, other = (causal_core.problem_set("Week 1", causal_core.practice_exercise(seed=seed)) for seed in (1, 2))
    (tmp_path / "ada.json").write_text(answers_file(one), encoding="utf-8")
    rows = causal_core.mark_answers(one, tmp_path / "ada.json")
    assert "ada.json" in causal_core.marks_table(one, rows)
    with pytest.raises(StudyError, match="another problem set"):
        causal_core.marks_table(other, rows)


@pytest.mark.parametrize(
    "name", [name for name in NEED_ONLY_A_SUBJECT if "budget" in [p.name for p in parameters(name)]]
)
def test_a_budget_can_be_seconds(name):
    assert str(PUBLIC[name](CONFOUNDED, budget=15)) == str(PUBLIC[name](CONFOUNDED))


def test_a_document_is_edited_with_plain_datasets_and_one_name():
    edited = replace(CONFOUNDED, data=[Dataset(["Statin", "Stroke"])], conditioned="Age")
    assert (causal_core.solve(edited).verdict, edited.conditioned) == ("impossible", ("Age",))
    assert causal_core.from_json(causal_core.to_json(edited)).study == edited.study


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        (lambda: Study(BOW.diagram, BOW.query), "a Dataset, not Query"),
        (lambda: Study(BOW, query=BOW.query), "a diagram, not Document"),
        (lambda: parse(Path("study.json")), "Use load"),
        (lambda: causal_core.solve(BOW, "5"), "number of seconds"),
        (lambda: causal_core.to_latex(causal_core.solve(PLAIN)), "a formula, not Answer"),
        (lambda: causal_core.hangs_on(PLAIN, causal_core.Budget(1)), "by name"),
        (lambda: causal_core.carry_out(BOW, causal_core.plans(BOW)), "Pick one"),
        (lambda: causal_core.report(PLAIN, "rows.csv"), "with its dataset’s name"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(slip, said):
    with pytest.raises(TypeError, match=said):
        slip()


def test_plans_call_datasets_by_their_names():
    (card,) = CONFOUNDED.cards
    found = causal_core.plans(replace(CONFOUNDED, data=card.holding(Dataset(["Statin", "Stroke"]))))
    assert str(found.plans[0]) == "Cost 1: Also measure Age in “Main dataset”."
    assert str(found.plans[0]) in str(found)


def test_a_notebook_shows_a_report_as_a_page_of_its_own():
    page = causal_core.report(PLAIN)
    assert html.unescape(re.fullmatch(r'<iframe sandbox srcdoc="([^"<]*)".*', page._repr_html_())[1]) == page


def test_simulated_estimates_centre_on_their_exact_values_and_bounds_hold_the_truth():
    exact = causal_core.simulated_biases(CONFOUNDED)
    means = {kind: each.estimates.mean() for kind, each in causal_core.simulated_estimates(CONFOUNDED, 1e5).items()}
    assert means == pytest.approx({kind: exact[kind] for kind in ("naive", "derived")}, abs=0.002)
    instrumented = parse("Z -> X -> Y; X <-> Y; treatment: X; outcome: Y")
    sharp, wide = causal_core.simulated_bounds(instrumented).values()
    assert wide[0] < sharp[0] < causal_core.simulated_biases(instrumented)["truth"] < sharp[1] < wide[1]


@pytest.mark.parametrize(
    "name", ["solve", "adjustment_sets", "checklists", "obstruction", "plans", "lit_links", "implied_independences"]
)
def test_a_new_way_for_a_dataset_to_fall_short_is_declined(name):
    class Coarse(Dataset, frozen=True):
        extensions = frozenset({"coarse"})

    with pytest.raises(StudyError, match="doesn’t cover “coarse”"):
        PUBLIC[name](replace(PLAIN.study, data=Coarse(["X", "Y"])))


NEED_NO_QUESTION = {
    *("answerable_effects", "describe", "equivalence_class", "implied_independences", "latent_projection"),
    *("lit_links", "moral_graph", "share_link", "single_world_graph", "tidy", "to_json"),
}


@pytest.mark.parametrize("name", sorted({*NEED_ONLY_A_SUBJECT, "export"} - NEED_NO_QUESTION))
def test_a_new_kind_of_question_is_declined(name):
    class Necessity(Query, frozen=True):
        extensions = frozenset({"necessity"})

    with pytest.raises(StudyError, match="doesn’t cover “necessity”"):
        PUBLIC[name](replace(CONFOUNDED, query=Necessity("Stroke", do="Statin")), *["lines"] * (name == "export"))


def test_edits_keep_the_datasets_and_the_answer_in_step():
    cohort = causal_core.rename(causal_core.add_design(CONFOUNDED, "cohort"), "Stroke", "Event")
    assert [*cohort.cards[-1].missing] == ["Event"]
    assert causal_core.solve(cohort).verdict == "derivable"
    assert causal_core.delete(cohort, "Age").cards[-1].measured == ("Statin", "Event")
    with pytest.raises(StudyError, match="Did you mean “Age”"):
        causal_core.delete(cohort, "age")


def test_a_move_that_means_nothing_is_named():
    with pytest.raises(StudyError, match="Move 2 can’t be made on"):
        causal_core.derive_by_hand(CONFOUNDED, [(0, "condition", "Age"), (5, "rule_2", "Statin")])
