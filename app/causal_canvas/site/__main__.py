"""`python3 tasks.py site FOLDER`."""

import sys
from argparse import ArgumentParser
from pathlib import Path

from causal_canvas.site.build import build
from causal_canvas.site.gallery import topic_in
from causal_core.errors import StudyError

parser = ArgumentParser(prog="python3 tasks.py site", description="Write the editor as static files.")
parser.add_argument("folder", type=Path, metavar="FOLDER")
parser.add_argument(
    "--studies",
    type=Path,
    action="append",
    default=[],
    metavar="FOLDER",
    help="a folder of your own studies, to head the gallery under its name (can be repeated)",
)
arguments = parser.parse_args()
try:
    topics = [topic_in(folder) for folder in arguments.studies]
    build(arguments.folder, topics)
except StudyError as error:
    print(f"The site wasn’t built. {error}", file=sys.stderr)
    sys.exit(2)
for topic in topics:
    print(topic.account())
print(f"The site is in {arguments.folder}. Any web server can serve it, under any path.")
