"""The data test the diagram: what fails is lit on the canvas, with the missing links that would explain it."""

from __future__ import annotations

import htpy as h

from causal_canvas.edits.links import Connect
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.html import act, button, section, spot
from causal_core.estimation.findings import ALARM_RATE, Checks, Finding
from causal_core.vocabulary import Vocabulary

_MOST_SHOWN = 8
_MOST_LISTED = 100


def render(checks: Checks, vocabulary: Vocabulary, *, pinned: bool) -> h.Node:
    failed = checks.failed[:_MOST_SHOWN]
    rest = (*checks.failed[_MOST_SHOWN:], *checks.passed)[:_MOST_LISTED]
    lit = Spotlight(
        tuple(dict.fromkeys(name for finding in failed for name in _ends(finding))),
        ghosts=tuple(dict.fromkeys(finding.links[0] for finding in failed if finding.links)),
        caption="The data suggest that something is missing here",
    )
    return section(
        "The data test the diagram",
        h.p({"data-checks": len(checks.failed)}, spot(lit, pinned=pinned) if failed else {})[h.strong[checks.headline]],
        checks.formula_stands and h.p(".muted")["The first link offered for each would leave the formula as it is."],
        [_failure(finding, vocabulary) for finding in failed],
        bool(rest)
        and h.details[
            h.summary["The other tests" if failed else "The tests"],
            h.ul(".claims")[
                [
                    h.li(spot(_spotlight(finding)), tabindex=0)[
                        finding.words, h.span(".muted")[f" {'Fails, ' * (finding in checks.failed)}{finding.p_text}"]
                    ]
                    for finding in rest
                ]
            ],
        ],
        bool(failed or rest)
        and h.p(".muted")[
            f"Were the diagram right, the chance of any failure would be {ALARM_RATE:.0%} (Holm’s method). ",
            "Passing doesn’t rule out a hidden confounder.",
        ],
        [h.p(".muted")[note] for note in checks.notes],
    )


def _failure(finding: Finding, vocabulary: Vocabulary) -> h.Element:
    return h.div(".card.bad.stack", {"data-failure": ", ".join(finding.variables)}, spot(_spotlight(finding)))[
        h.p[f"Not so ({finding.p_text}): {finding.words}"],
        bool(finding.links)
        and h.div(".row")[
            h.span(".muted")["It would be explained by"],
            [
                button(said, act(Connect(link)), {"aria-label": f"Draw {said}"}, kind="link")
                for link, said in zip(finding.links, map(vocabulary.link, finding.links), strict=True)
            ],
        ],
    ]


def _spotlight(finding: Finding) -> Spotlight:
    return Spotlight(_ends(finding), given=finding.given, ghosts=finding.links[:1], caption=finding.words)


def _ends(finding: Finding) -> tuple[str, ...]:
    return (*finding.variables, *(end for link in finding.links[:1] for end in (link.tail, link.head)))
