import pytest

from causal_canvas.cli import main

MARK = "\u200e"
BOW = "טיפול -> לחץ; טיפול <-> לחץ; treatment: טיפול; outcome: לחץ"


@pytest.fixture
def printed(tmp_path, capsys):
    def run(command, *options, text=BOW):
        path = tmp_path / "study.txt"
        path.write_text(text, encoding="utf-8")
        assert main([command, str(path), *options]) == 0
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["check", "--counterexample"], f"טיפול{MARK} → לחץ"),
        (["adjust"], f"טיפול{MARK} ↔ לחץ"),
        (["plan"], f"לחץ{MARK} | do(טיפול)"),
    ],
)
def test_signs_between_right_to_left_names_keep_their_direction(printed, arguments, expected):
    assert expected in printed(*arguments)


@pytest.mark.parametrize(
    "arguments",
    [["check", "--json", "--counterexample"], ["adjust", "--json"], ["convert", "--to", "lines"]],
)
def test_json_and_converted_files_get_no_mark(printed, arguments):
    output = printed(*arguments)
    assert "טיפול" in output
    assert MARK not in output


def test_left_to_right_names_get_no_mark(printed):
    output = printed("check", "--counterexample", text="X -> Y; X <-> Y; treatment: X; outcome: Y")
    assert "X → Y" in output
    assert MARK not in output
