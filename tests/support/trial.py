"""A script: adds a field to `Query` and one to `Dataset` as they load, tries every way in, and prints what happened."""

import importlib.machinery
import inspect
import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from msgspec import structs

FIELDS = {"Query": "trial_kind: bool = False", "Dataset": "trial_fault: Names = ()"}
DECLINE = "doesn’t cover “trial_"


def add_fields():
    loader, usual = importlib.machinery.SourceFileLoader, importlib.machinery.SourceFileLoader.get_code

    def get_code(self, name):
        if name != "causal_core.data":
            return usual(self, name)
        source = self.get_source(name)
        for kind, field in FIELDS.items():
            at = source.index("\n    def __post_init__", source.index(f"class {kind}("))
            source = f"{source[:at]}    {field}\n{source[at:]}"
        return compile(source, self.path, "exec")

    loader.get_code = get_code


add_fields()

import causal_core as core  # noqa: E402
from causal_canvas import cli  # noqa: E402
from causal_canvas.analyses import OnTheSpot  # noqa: E402
from causal_canvas.edits.datasets import ToggleInDataset  # noqa: E402
from causal_canvas.edits.text import SetText  # noqa: E402
from causal_canvas.report import page as report_page  # noqa: E402
from causal_canvas.views import frame  # noqa: E402
from causal_canvas.views.context import Context  # noqa: E402
from causal_core.calculus.problem import Problem  # noqa: E402
from causal_core.formats.export import FORMATS  # noqa: E402
from causal_core.identify import stages  # noqa: E402
from tests.support.drawing import views  # noqa: E402

PLAIN = core.tidy(core.parse("Z -> X -> M -> Y; Z -> Y; treatment: X; outcome: Y; conditioned: Z"))
KIND = replace(PLAIN, query=structs.replace(PLAIN.query, trial_kind=True))
FAULT = replace(PLAIN, data=structs.replace(PLAIN.cards[0], trial_fault="Z"))


def outcome(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except core.StudyError as error:
        return "declines" if DECLINE in str(error) else f"refuses: {error}"
    except Exception as error:
        return f"crashes: {error!r}"
    return "answers"


def calls(document):
    """A new function whose arguments have new names needs them here."""
    answer, rows = core.solve(PLAIN), {name: [0, 1] for name in "ZXMY"}
    exercise = replace(document, lesson=structs.replace(document.lesson, task="recoverable"))
    studies = {"subject": document, "problem_set": core.problem_set("Set", exercise)}
    values = studies | {
        **{"answer": answer, "step": answer.steps[0], "plan": core.plans(PLAIN).plans[0], "task": "recoverable"},
        **{"tables": {0: rows}, "table": rows, "size": 10, "width": 0.1, "paths": (), "rows": (), "design": "trial"},
        **{"left": "X", "right": "Y", "variables": "Z", "outcomes": "Y", "nodes": "M", "name": "M", "to": "New"},
    }
    for name in core.__all__:
        function = getattr(core, name)
        parameters = inspect.signature(function).parameters if inspect.isfunction(function) else {}
        if name != "export" and parameters.keys() & studies:
            needed = (key for key, p in parameters.items() if p.default is p.empty and p.kind is not p.VAR_KEYWORD)
            yield name, outcome(function, **{key: values[key] for key in needed})
    yield from ((f"export {to}", outcome(core.export, document, to)) for to in FORMATS)
    yield "export lit", outcome(core.export, document, "svg", highlights=True)


def commands(document, file):
    def run(*arguments):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            if cli.main([arguments[0], str(file), *arguments[1:]]):
                assert not out.getvalue()
                raise core.StudyError(err.getvalue())

    file.write_text(core.export(document, "json"), encoding="utf-8")
    (choices,) = (action.choices for action in cli._parser()._actions if action.dest == "command")
    for name in choices.keys() - {"serve", "examples", "mark", "convert"}:
        yield name, outcome(run, name)
    yield "check --json", outcome(run, "check", "--json")
    yield from ((f"convert {to}", outcome(run, "convert", "--to", to)) for to in FORMATS)


def page(document):
    analyses = OnTheSpot()
    for view in [*views(document), {"Embedded": {"on": True}}]:
        drawn = frame.render(document, view, analyses)
        tab, dialog = view.get("OpenTab", {}).get("tab"), view.get("OpenDialog", {}).get("dialog")
        regions = {f"tab {tab}": "tabs"} if tab else {f"dialog {dialog}": "dialog"} if dialog else {"slide": "verdict"}
        regions |= {name: name for name in frame.REGIONS if name != "tabs"} if tab == "paths" else {}
        yield from ((name, "declines" if DECLINE in drawn[r] else "answers") for name, r in regions.items() if drawn[r])
        yield "highlights", "answers" if any("path" in link for link in drawn["scene"]["links"]) else "declines"


def report(document):
    further = {"FurtherSections": dict.fromkeys(report_page.FURTHER_TITLES, True)}
    for section in report_page.render(Context(document, further, OnTheSpot())).split('<section class="part"><h2>')[1:]:
        yield section.partition("<")[0], "declines" if DECLINE in section else "answers"


def verdict(document):
    return frame.render(document, {}, OnTheSpot())["verdict"]


def values():
    query, card, problem = KIND.query, FAULT.cards[0], Problem.of(KIND.study)
    off = replace(FAULT, data=structs.replace(card, enabled=False))
    typed = f"{core.export(PLAIN, 'lines')}New -> Y"
    return {
        "renamed": core.rename(FAULT, "Z", "W").cards[0].trial_fault,
        "deleted": core.delete(FAULT, "Z").cards[0].trial_fault,
        "unmeasured": ToggleInDataset(card.id, "measured", "Z").apply(FAULT).cards[0].trial_fault,
        "unknown name": outcome(replace, PLAIN, data=structs.replace(card, trial_fault="Nope")),
        "two kinds": outcome(replace, PLAIN, query=structs.replace(query, mediators="M")),
        "typed over": [SetText(typed, confirmed=True).apply(each) != each for each in (PLAIN, KIND, FAULT, off)],
        "no treatment": outcome(core.solve, replace(PLAIN, query=structs.replace(query, do=()))),
        "switched off": outcome(core.implied_independences, off, 0),
        "part": sorted(problem.about(problem.goal).extensions),
    }


def add_stage():
    def stage(_):
        yield core.Answer(core.Verdict.IMPOSSIBLE, "Trial", "By the trial’s theorem.")

    stages.STAGES += (stages.Stage(stage, frozenset({"trial_kind", "trial_fault"}), needs_extension=True),)
    stages._stages_for.cache_clear()
    import_module("causal_canvas.commands.check").STAGES = stages.STAGES


def tried(document, file):
    found = {"calls": calls(document), "commands": commands(document, file)}
    found |= {"page": page(document), "report": report(document)}
    return {way: sorted(set(pairs)) for way, pairs in found.items()} | {"verdict": verdict(document)}


if __name__ == "__main__":
    path, documents = Path(sys.argv[1]), {"kind": KIND, "fault": FAULT}
    found = {"field": {sort: tried(document, path) for sort, document in documents.items()}}
    found["values"] = values()
    add_stage()
    found["stage"] = {sort: tried(document, path) for sort, document in documents.items()}
    print(json.dumps(found))
