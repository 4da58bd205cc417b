"""A lecturer makes a problem set, two students answer it, and the lecturer reads the marks."""

import csv

from playwright.sync_api import expect

from causal_canvas.examples import example
from causal_core.teaching.problem_sets import for_students, problem_set
from causal_core.teaching.setting import as_exercise
from tests.support.browser import saved_study, stored_entries, wait_until_drawn
from tests.support.canvas import Canvas
from tests.support.shell import press

STORY = "Large stones are more often operated on. Both the stone’s size and the surgery affect recovery."


def add(lecturer, task, story=""):
    press(lecturer, "Share")
    press(lecturer, task)
    if story:
        lecturer.get_by_label("The story").fill(story)
    press(lecturer, "Add to my problem set")


def answer(page, button, tone):
    press(page, button)
    expect(page.locator("[data-mark]")).to_have_attribute("data-mark", tone)


def turn_to(page, number):
    press(page, f"Exercise {number}:", exact=False)
    expect(page.locator("[aria-current=step]")).to_contain_text(str(number))


def download(page, button):
    with page.expect_download() as started:
        press(page, button)
    return started.value


def hand_in(page, name, folder):
    press(page, "All")
    page.get_by_label("Your name").fill(name)
    file = download(page, "Download my answers")
    file.save_as(folder / file.suggested_filename)
    return folder / file.suggested_filename


def test_a_set_of_three_exercises_is_answered_by_two_students_and_marked(open_editor, new_context, tmp_path):
    simpson = example("simpson")
    for count, task in enumerate([("Find a blocking set",), ("Draw the diagram", STORY)], start=1):
        lecturer = open_editor(simpson)
        add(lecturer, *task)
        expect(lecturer.locator(".problem-set .gallery .card")).to_have_count(count)
    press(lecturer, "Separation")
    lecturer.get_by_label("Number").fill("2")
    press(lecturer, "Add")
    expect(lecturer.locator(".problem-set .gallery .card")).to_have_count(3)
    press(lecturer, "Share with students")
    expect(lecturer.get_by_label("Link to the problem set")).not_to_have_value("")
    link = lecturer.get_by_label("Link to the problem set").input_value()
    press(lecturer, "Close")

    ada, bo = new_context().new_page(), new_context().new_page()
    for student in (ada, bo):
        student.goto(link)
        expect(student.locator(".problem-set")).to_contain_text("no secure exam")
        press(student, "1. Find a blocking set", exact=False)
    answer(bo, "No adjustment is needed", "bad")
    expect(bo.get_by_role("button", name="Undo")).to_be_disabled()
    bo.keyboard.press("Control+z")  # The try stands, and is counted below.
    for student in (ada, bo):
        student.locator(".chooser").get_by_role("button", name="Stone size").click()
        answer(student, "Adjust for Stone size", "good")
        turn_to(student, 2)

    answer(bo, "Check my diagram", "bad")
    press(ada, "Arrow")
    for tail, head in simpson.diagram.arrows:
        Canvas(ada).node(tail).click()
        Canvas(ada).node(head).click()
        expect(Canvas(ada).edge(f"{tail}->{head}")).to_be_attached()
    answer(ada, "Check my diagram", "good")

    saved_study(ada)
    ada.goto("about:blank")
    ada.goto(link)  # The same link, on another day.
    expect(wait_until_drawn(ada).locator(".set-steps [data-outcome=right]")).to_have_count(2)
    turn_to(ada, 3)
    answer(ada, "No, they needn’t be", "good")

    files = [hand_in(ada, "Ada", tmp_path), hand_in(bo, "=Bo", tmp_path)]
    files[0].write_text(files[0].read_text(encoding="utf-8"), encoding="utf-16")  # As Notepad's "Unicode".
    lecturer.locator("input[type=file]").first.set_input_files(files)
    marks = [["'=Bo", "right on try 2", "wrong", "no answer", "1", "0"], ["Ada", "right", "right", "right", "3", "3"]]
    expect(lecturer.locator(".marks tbody td")).to_have_text([cell for row in marks for cell in row[1:]])
    expect(lecturer.locator(".problem-set")).to_contain_text("Adjusted for nothing (1 student)")
    with download(lecturer, "Download as CSV").path().open(encoding="utf-8-sig", newline="") as file:
        assert [[row[0], *row[2:]] for row in csv.reader(file)][1:3] == marks


def test_a_double_click_adds_an_exercise_to_one_set(open_editor):
    add(lecturer := open_editor(example("simpson")), "Find a blocking set")
    expect(lecturer.locator(".problem-set .gallery .card")).to_have_count(1)
    saved_study(lecturer)
    press(open_editor(example("m-bias")), "Share")
    press(lecturer, "Are they independent?")
    lecturer.get_by_role("button", name="Add to my problem set").dblclick()
    expect(lecturer.locator(".problem-set .gallery .card")).to_have_count(2)
    lecturer.get_by_role("button", name="Add", exact=True).click()
    expect(lecturer.locator(".problem-set .gallery .card")).to_have_count(3)
    assert sum('"problem_set"' in entry["study"] for entry in stored_entries(lecturer)) == 1


def test_a_try_cant_be_undone_from_a_second_tab(open_editor):
    first = open_editor(for_students(problem_set("Homework", [as_exercise(example("simpson"), "block")])))
    press(first, "1. Find a blocking set", exact=False)
    saved_study(first)
    second = open_editor(page=first.context.new_page())
    answer(first, "No adjustment is needed", "bad")
    expect(second.locator("[data-mark]")).to_have_attribute("data-mark", "bad")
    expect(second.get_by_role("button", name="Undo")).to_be_disabled()
    press(first, "All")
    expect(second.get_by_role("button", name="Undo")).to_be_enabled()
