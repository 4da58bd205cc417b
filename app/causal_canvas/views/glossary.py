"""Terms of art, each explained in one sentence where it appears."""

from __future__ import annotations

import re
from functools import cache

import htpy as h

from causal_canvas.views.html import remembered

EXPLANATIONS = {
    "adjustment set": "Variables that, once adjusted for, leave only the causal effect.",
    "arc": "A dashed two-headed arrow: the two variables share a hidden cause.",
    "back door": "A path from the treatment to the outcome that starts with an arrow or arc into the treatment.",
    "biasing path": "An open path from treatment to outcome that isn’t causal, so it adds a false association.",
    "blocked": "A blocked path carries no association.",
    "causal path": "A chain of arrows that all point from the treatment toward the outcome.",
    "collider": "A node where two arrowheads meet: it blocks a path until it, or an effect of it, is conditioned on.",
    "complete cases": "The rows in which every variable that the analysis uses is recorded.",
    "confounder": "A common cause of the treatment and the outcome.",
    "counterexample": "Two worlds that fit the diagram and give the same data, yet differ on the answer.",
    "counterfactual": "What one unit’s value would have been, had a variable been set differently.",
    "cut graph": "The diagram with some arrows removed, to picture an intervention.",
    "d-separation": "Two sets of nodes are d-separated, and so independent, when every path between them is blocked.",
    "derivation": "The steps that turn the question into a formula that the data can supply.",
    "descendant": "A node that can be reached from another by following arrows forward.",
    "direct effect": "The part of an effect that passes through no other variable in the diagram.",
    "direct path": "A causal path that passes through none of the chosen mediators.",
    "district": "A group of variables that arcs join, directly or through each other.",
    "do": "do(X) means that X is set from outside, as in an experiment, not merely observed.",
    "do-calculus": "Three rules that say when an action or an observation can be added, dropped or exchanged.",
    "equivalence class": "All diagrams that imply the same independences, so that no observations can tell them apart.",
    "front door": "A way around hidden confounding, through a measured variable that carries the whole effect.",
    "generalising path": "An open path from an S-node to the outcome: what holds in the sample may not hold elsewhere.",
    "indirect path": "A causal path that passes through one of the chosen mediators.",
    "instrument": "A variable that moves the treatment, and is tied to the outcome in no other way.",
    "latent": "A latent variable, drawn with a dashed outline, exists but can’t be measured.",
    "latent projection": "The diagram with its latent variables replaced by the arrows and arcs that they imply.",
    "mediator": "A variable on a causal path, which passes on part of the effect.",
    "minimal": "A minimal set stops working if any one member is dropped.",
    "missing value": "A tag marks a variable that is sometimes missing, and the indicator of its being recorded.",
    "moral graph": "The diagram with parents of a common child joined, and all arrowheads removed.",
    "obstruction": "A smallest part of the diagram that, on its own, keeps the question from being answered.",
    "odds ratio": "The odds of the outcome at one level of the treatment, divided by its odds at another.",
    "open": "An open path can carry association between its ends.",
    "population difference": "A square, which points at the variables that work differently in another population.",
    "randomised": "Set by the experimenter, so that nothing else in the diagram affects it.",
    "recanting witness": "A variable that the treatment affects, and that lies on both a direct and an indirect path.",
    "recoverable": "A quantity is recoverable when a formula gives it exactly from the data at hand.",
    "S-admissible": "A set is S-admissible when, within its levels, the effect is the same in both populations.",
    "S-node": "A node that marks how data differ from the target: by who was selected, or by population.",
    "sampling indicator": "A double circle that stands for being in the sample; its arrows show what decides that.",
    "strata": "The groups that share the same levels of some variables.",
    "target population": "The people, or other units, that the question is about.",
    "testable implication": "An independence that the diagram predicts, and that data could contradict.",
    "transport": "Carrying a result from the population where it was found to another.",
}
_SPELLINGS = {
    "back door": "back[- ]door",
    "complete cases": "complete cases",
    "front door": "front[- ]door",
    "recanting witness": "recanting witness",
    "S-admissible": "S-admissib(?:le|ility)",
    "strata": "strat(?:a|um)",
    "transport": "transport(?= formula)|(?<=direct )transport",
    **{
        key: f"{key}s?"
        for key in (
            *("biasing path", "collider", "confounder", "descendant", "district", "do-calculus", "instrument"),
            *("latent", "mediator", "odds ratio", "randomised", "S-node", "target population"),
        )
    },
}
_QUOTED = "“[^”]*”"
"""A dataset's name is the user's own words."""
_TERMS = re.compile("|".join([_QUOTED, *(rf"\b({pattern})\b" for pattern in _SPELLINGS.values())]), re.IGNORECASE)


@remembered
def explained(sentence: str) -> h.Node:
    """A sentence that the library wrote, with each term of art explained at its first mention."""
    keys, parts, seen, end = list(_SPELLINGS), list[h.Node](), set(), 0
    for match in _TERMS.finditer(sentence):
        if match.lastindex and (key := keys[match.lastindex - 1]) not in seen:
            parts += [sentence[end : match.start()], term(key, match[0])]
            seen.add(key)
            end = match.end()
    return [*parts, sentence[end:]]


def term(key: str, text: h.Node = None) -> h.Element:
    """The term (or `text` in its place), which shows its explanation when pointed at, focused or tapped."""
    return explaining("span", EXPLANATIONS[key], "term")[text or key]


@cache
def explaining(tag: str, explanation: str, kind: str | None = None) -> h.Element:
    """An empty element with a tip, which must be one of our own sentences, since each is kept."""
    return h.Element(tag)({"class": kind, "data-tip": explanation, "aria-description": explanation}, tabindex=0)
