import json
from typing import get_args

import pytest

from causal_canvas.cli import EXPORT_FORMATS, main
from causal_canvas.requests.formats import Export, FormatName, OpenText
from causal_core.errors import StudyError
from causal_core.formats.export import FORMATS
from tests.support.studies import sketch

DOCUMENT = sketch("Z->X->Y Z->Y", title="Dose / response?")


@pytest.fixture
def convert(tmp_path, capsys):
    def run(name, text, *options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return main(["convert", str(tmp_path / name), *options]), *capsys.readouterr()

    return run


def test_the_command_and_the_dialog_offer_every_format():
    assert set(EXPORT_FORMATS) == set(FORMATS) == set(get_args(FormatName)) - {"png"}


@pytest.mark.parametrize("to", EXPORT_FORMATS)
def test_every_format_is_printed(convert, to):
    status, out, _ = convert("g.txt", "dag { Tar [e] Cancer [o] Tar -> Cancer }", "--to", to)
    assert status == 0
    assert "Cancer" in out


def test_losses_go_to_standard_error(convert):
    status, out, err = convert("g.txt", "a -> b\npopulation: p\ndiffers in: a", "--to", "dagitty")
    assert (status, out[:5], err) == (0, "dag {", "causal-canvas: DAGitty code can’t hold the populations.\n")


def test_bad_input_exits_2_with_one_message(convert):
    status, out, err = convert("g.txt", "dag {\na -- b }", "--to", "json")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "g.txt: Line 2" in err


def test_one_study_a_line_stays_so(convert):
    studies = '{"nodes": ["A"]}\n{"nodes": ["B"]}\n'
    _, out, _ = convert("s.jsonl", studies, "--to", "json")
    assert [json.loads(line)["nodes"] for line in out.splitlines()] == [["A"], ["B"]]
    _, out, _ = convert("s.jsonl", studies, "--to", "dagitty")
    assert out.count("dag {") == 2


def test_an_opened_file_is_titled_by_its_name():
    opened = OpenText("dag { a -> b [outcome] }", "pilot study.dagitty.txt").respond(DOCUMENT)
    assert opened.study["title"] == "pilot study"
    assert "marks no variable" in opened.notice
    with pytest.raises(StudyError, match=r"The pasted text wasn’t opened\. Line 1"):
        OpenText("a ->").respond(DOCUMENT)


def test_a_png_is_sent_as_svg():
    download = Export("png").respond(DOCUMENT)
    assert (download.filename, download.media_type, download.text[:4]) == ("dose-response.png", "image/png", "<svg")
