"""A walk through all that the page can show of a study, in search of names that stand where labels should."""

import json
import re
from collections import deque

from causal_canvas.edits import Edit
from causal_canvas.messages import decode
from causal_canvas.views import frame
from causal_core import rename, report
from causal_core.layout import placed
from tests.support.beginner import Page, Steady

_NAME = re.compile(r"col_\d+|\x1f")
# These show names on purpose: they edit or export them, or match them to a file's columns.
_DIALOGS_OF_NAMES = ("variables", "columns", "export")
_WITH_NAMES = re.compile(r"<(textarea|style|desc)\b.*?</\1>", re.DOTALL)
_SPOKEN = re.compile(r'(?:aria-label|data-tip|title)="([^"]*)"|caption&#34;:&#34;(.*?)&#34;')
_BLOCK_END = re.compile(r"</(?:p|li|div|h\d|td|th|button|option|summary|label|text)>")
_MOST_MOVES = 1


def disguised(document):
    """With names that can't be mistaken for anything else, and a label for each."""
    for number, name in enumerate(document.diagram.order):
        document = rename(document, name, f"col_{number}")
    return placed(document.with_nodes({name: {"label": f"Label {name[4:]}"} for name in document.diagram.order}))


def leaks(document, view=None):
    """Opens each kind of view once and hands in each kind of answer once, and gives the texts that hold a name."""
    found, tried, waiting = set(), set(), deque([(document, view or {})])
    while waiting:
        shown, view = waiting.popleft()
        drawn = frame.render(shown, view, Steady())
        html = "".join(drawn[region] for region in frame.REGIONS if region != "text")
        found.update(_texts_with_names(f"{html}<p>{drawn['page']['announcement']}</p>"))
        for actions in _presses(html):
            if (kind := _kind(actions)) and kind not in tried:
                tried.add(kind)
                waiting.append(_after(actions, shown, view))
    return found if document.lesson.task else found | set(_texts_with_names(report(document, further="all")))


def _presses(html):
    for controls in Page(html).controls.values():
        yield from (json.loads(attributes["data-act"]) for _, attributes in controls if "data-act" in attributes)


def _kind(actions):
    """Presses that differ only in which variable or which item they are about count as one."""
    first = actions[0]
    fields = first["fields"]
    if first["type"] != "view":
        return fields["kind"] == "commit" and json.dumps(fields.get("attempt", {}).get("yes"))
    if fields.get("dialog") in _DIALOGS_OF_NAMES or len(fields.get("moves", ())) > _MOST_MOVES:
        return None
    steering = {key: value for key, value in fields.items() if key not in ("required", "excluded", "choices", "paths")}
    return first["name"] != "Search" and re.sub(r"\d+", "", f"{first['name']} {steering}")


def _after(actions, document, view):
    view = {name: state for name, state in view.items() if name != "OpenDialog"}
    for action in actions:
        if action["type"] == "view":
            view[action["name"]] = action["fields"]
        elif action["type"] == "edit":
            document = decode(Edit, action["fields"]).apply(document)
    return document, view


def _texts_with_names(html):
    html = _WITH_NAMES.sub("", html)
    texts = [*("".join(parts) for parts in _SPOKEN.findall(html)), *_BLOCK_END.split(html)]
    suspects = (text for text in texts if _NAME.search(text))
    return (text for text in (re.sub("<[^>]*>", "", text) for text in suspects) if _NAME.search(text))
