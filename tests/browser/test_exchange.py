"""The page's queue of edits, against a line that fails at random and a plain model of undo."""

import json
from random import Random

import pytest

# A study is a string here, and an edit appends a letter, so one that is lost, repeated or misplaced shows.
PLAY = """async (scripts) => {
    const [{ Exchange }, { Work, newEntry }] = await Promise.all(
        ["exchange", "work"].map((name) => import(`static/session/${name}.js`)),
    );
    return scripts.map((script) => {
        let saved = JSON.stringify(newEntry("", {})), up = [], down = [], served = null, exchange;
        const store = { get: () => JSON.parse(saved), put: (entry) => { saved = JSON.stringify(entry); } };
        const events = {
            serve() {
                const { kind, number, study, edit } = up.shift() ?? {};
                if (kind === "open") served = study;
                else if (edit?.letter === "<") served = served.slice(0, -1);
                else if (edit?.letter) served += edit.letter;
                if (kind) down.push(edit?.letter === "" ? { number } : { number, study: served });
            },
            hear: () => exchange.settle(down.splice(0, 2)),
            drop() {
                [up, down, served] = [[], [], null];
                exchange.reset(true);
            },
            reload() {
                const history = exchange?.work.history;
                exchange = new Exchange((order) => up.push(order), () => {});
                exchange.work = new Work(store, store.get(), history, () => {});
                events.drop();
            },
        };
        const play = (event) => {
            if (typeof event === "string") events[event]();
            else exchange.work.add(event);
            exchange.advance();
        };
        ["reload", ...script].forEach(play);
        for (let turn = 0; turn < 2 * script.length; turn++) ["serve", "hear"].forEach(play);
        return { saved: store.get().study, served, pending: exchange.pending };
    });
}"""


def random_script(rng, *, merging):
    def event():
        edit = {"edit": {"letter": rng.choice([*"abcdef<<", ""])}}
        if merging and rng.random() < 0.7:
            edit["merge"] = "typing"
        # A reload ends a run of merged edits, at a moment that the model can't know.
        failure = rng.choice(["drop"] if merging else ["drop", "reload"])
        events = [edit, {"travel": "undo"}, {"travel": "redo"}, "serve", "hear", failure]
        return rng.choices(events, [5, 2, 1, 8, 5, 1])[0]

    return [event() for _ in range(80)]


def outcome(script):
    study, stacks, merge = "", {"undo": [], "redo": []}, None
    for step in (event for event in script if isinstance(event, dict)):
        if travel := step.get("travel"):
            if stacks[travel]:
                stacks["redo" if travel == "undo" else "undo"].append(study)
                study, merge = stacks[travel].pop(), None
            continue
        letter = step["edit"]["letter"]
        if (edited := study[:-1] if letter == "<" else study + letter) != study:
            if merge is None or step.get("merge") != merge:
                stacks["undo"].append(study)
            study, stacks["redo"], merge = edited, [], step.get("merge")
    return study


@pytest.mark.parametrize("merging", [False, True])
def test_each_step_is_applied_exactly_once_and_in_order(open_editor, merging):
    scripts = [random_script(Random(seed), merging=merging) for seed in range(150)]
    results = open_editor().evaluate(f"(text) => ({PLAY})(JSON.parse(text))", json.dumps(scripts))
    assert results == [{"saved": study, "served": study, "pending": 0} for study in map(outcome, scripts)]
