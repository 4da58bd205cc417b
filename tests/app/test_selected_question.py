from causal_canvas.views.context import Context
from causal_canvas.views.paths import path_lists
from causal_core.diagram import Link
from tests.support.analyses import AtOnce
from tests.support.studies import sketch


def test_a_path_from_the_selection_that_is_asked_about_is_lit_and_called_harmless():
    query = {"outcomes": ["Y"], "do": ["X"], "selected": ["S"]}
    context = Context(sketch("Z->Y X->Y", selection={"S": ["Z"]}, query=query), {}, AtOnce())
    assert context.highlights.kinds[Link.arrow("Z", "S")] == "generalising"
    trouble, _ = path_lists.sections(context)
    assert "paths from S do no harm" in "".join(map(str, trouble))
