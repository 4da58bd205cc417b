"""The `causal-canvas` command line."""

from __future__ import annotations

import io
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from importlib import import_module
from pathlib import Path

from causal_canvas.direction import in_order
from causal_canvas.server import DEFAULT_PORT
from causal_core.api.application import FURTHER_SECTIONS
from causal_core.errors import StudyError
from causal_core.limits import DEFAULT_BUDGET

EXPORT_FORMATS = ("json", "dagitty", "dot", "tikz", "svg", "lines", "python", "r-dagitty", "r-dosearch")


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # The matrices are tiny, and BLAS threads only slow them.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    arguments = _parser().parse_args((sys.argv[1:] if argv is None else argv) or ["serve"])
    output = getattr(arguments, "output", None)
    try:
        with _printing_to(output, getattr(arguments, "file", None)) if output else nullcontext():
            import_module(f"causal_canvas.commands.{arguments.command}").run(arguments)
    except StudyError as error:
        print(in_order(f"causal-canvas: {error}"), file=sys.stderr)
        return 2
    except BrokenPipeError:
        return 0
    except KeyboardInterrupt:
        return 130
    return 0


@contextmanager
def _printing_to(path: Path, source: Path | None) -> Iterator[None]:
    """The file is written only once the command has succeeded, and is never the one that it reads."""
    if source and path.exists() and source.exists() and path.samefile(source):
        raise StudyError(f"{path} is the file being read. Give --output another name.")
    with redirect_stdout(io.StringIO()) as printed:
        yield
    try:
        path.write_text(printed.getvalue(), encoding="utf-8", newline="\n")
    except OSError as error:
        raise StudyError(f"{path} can’t be written: {error.strerror}.") from None


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="causal-canvas",
        description="Draw a causal diagram, and see whether your question can be answered. "
        "With no command, the editor opens.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    choice = ArgumentParser(add_help=False)
    choice.add_argument("--diagram", metavar="WHICH", help="the name or number of one of the file’s diagrams")
    output = ArgumentParser(add_help=False)
    output.add_argument("-o", "--output", type=Path, metavar="PATH", help="write to this file, in UTF-8")
    file = ArgumentParser(add_help=False, parents=[choice, output])
    file.add_argument("file", type=Path, metavar="FILE", help="a study file, diagram text, or .jsonl of studies")
    json = ArgumentParser(add_help=False)
    json.add_argument("--json", action="store_true", help="print JSON, one answer a line")
    timed = ArgumentParser(add_help=False)
    timed.add_argument(
        "--seconds", type=_seconds, default=DEFAULT_BUDGET.seconds, help="the time for one study (default: %(default)g)"
    )

    serve = commands.add_parser("serve", parents=[choice], help="start the editor")
    serve.add_argument("file", type=Path, nargs="?", metavar="FILE", help="the study to open")
    serve.add_argument("--port", type=int, metavar="N", help=f"default: the first free port from {DEFAULT_PORT}")
    serve.add_argument("--no-browser", action="store_true", help="don’t open a browser")
    serve.add_argument("--room", action="store_true", help="let others on this network connect, and show a QR code")
    serve.add_argument("--public-url", metavar="URL", help="the address of the reverse proxy that serves the editor")
    serve.add_argument("--site", metavar="URL", help="the address of a static site, for links and embeds to lead to")

    check = commands.add_parser("check", parents=[file, json, timed], help="say whether the question can be answered")
    check.add_argument("--why", action="store_true", help="print the derivation too")
    seek = check.add_mutually_exclusive_group()
    seek.add_argument("--counterexample", action="store_true", help="seek one for every underivable question")
    seek.add_argument("--search-only", action="store_true", help="never seek a counterexample")

    adjust = commands.add_parser("adjust", parents=[file, json, timed], help="list the minimal adjustment sets")
    adjust.add_argument("--limit", type=int, default=100, metavar="N", help="list at most N (default: %(default)s)")

    estimate = commands.add_parser(
        "estimate", parents=[file, json, timed], help="estimate the answer from files of rows"
    )
    for option, form, words in (
        ("--data", "N=ROWS.csv", "the rows of the dataset with this name, or this number counting from 1"),
        ("--levels", "X=LEVEL,REFERENCE", "what to compare a treatment at, or the level of an outcome to count"),
        ("--kind", "X=KIND", "see a variable as binary, categorical or continuous"),
        ("--limits", "Y=LEAST,MOST", "what an outcome could be at the least and the most, for bounds on its mean"),
        ("--counts", "N=COLUMN", "the column that says how many units each row stands for"),
        ("--weights", "N=COLUMN", "the column of survey weights; with no column, each row is one unit"),
    ):
        estimate.add_argument(option, action="append", default=[], metavar=form, help=words)

    commands.add_parser("plan", parents=[file, json, timed], help="list the cheapest ways to make it answerable")
    report = commands.add_parser("report", parents=[file, timed], help="print a self-contained HTML report")
    report.add_argument("--data", action="append", default=[], metavar="N=ROWS.csv", help="as for estimate")
    sections = (*FURTHER_SECTIONS, "all")
    report.add_argument("--with", dest="further", action="append", default=[], choices=sections, help="add a section")
    report.add_argument("--only", choices=("methods", "bibtex"), help="print just that, as text")

    convert = commands.add_parser("convert", parents=[file], help="print the study in another format")
    convert.add_argument("--to", required=True, choices=EXPORT_FORMATS)
    convert.add_argument("--highlights", action="store_true", help="colour the open paths in a figure")

    mark = commands.add_parser("mark", help="mark a class’s answers to a problem set, and print the table as CSV")
    mark.add_argument("set", type=Path, metavar="SET", help="the problem set’s file")
    mark.add_argument("folder", type=Path, metavar="FOLDER", help="the folder that holds the students’ files")

    examples = commands.add_parser(
        "examples", parents=[json, output], help="list the examples, or print one’s study file"
    )
    examples.add_argument("name", nargs="?", metavar="NAME")
    return parser


def _seconds(text: str) -> float:
    if not (seconds := float(text)) > 0:
        raise ArgumentTypeError("must be more than 0")
    return seconds
