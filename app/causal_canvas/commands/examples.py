"""`causal-canvas examples`: list the built-in examples, or print one's study file."""

from __future__ import annotations

import json
from argparse import Namespace

from causal_canvas.examples import example, example_text, topics


def run(arguments: Namespace) -> None:
    if arguments.name is not None:
        print(example_text(arguments.name), end="")
    elif arguments.json:
        listing = [
            {"name": name, "title": example(name).title, "topic": topic}
            for topic, names in topics().items()
            for name in names
        ]
        print(json.dumps(listing, ensure_ascii=False))
    else:
        for topic, names in topics().items():
            print(topic, *(f"  {name:28}{example(name).title}" for name in names), "", sep="\n")
        print("To use one: causal-canvas examples NAME > study.json")
