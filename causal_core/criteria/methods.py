"""What the textbooks call each way to an answer."""

from __future__ import annotations

from enum import Enum

from causal_core.criteria.reading import Reader, Reading, Source
from causal_core.criteria.reweighting import Reweighting


class Method(Enum):
    """A name, and the reason in a sentence."""

    READ = "Read from the data", "One dataset holds just what is asked."
    NO_EFFECT = "No causal path", "The treatment doesn't act on the outcome, so setting it changes nothing."
    UNCONFOUNDED = "No confounding", "No back-door path is open, so the association is the effect."
    EXPERIMENT = "Randomised experiment", "The treatment was randomised, so the experiment shows its effect."
    SURROGATE = "Surrogate experiment", "Randomising other variables removes what stood in the way."
    BACK_DOOR = "Back-door adjustment", "The variables adjusted for block every back-door path."
    FRONT_DOOR = "Front-door adjustment", "The effect passes wholly through mediators that aren't confounded."
    IGNORABLE_SELECTION = (
        "Recovery from the selected sample",
        "Within the groups compared, being selected says nothing about the outcome.",
    )
    EXTERNAL_DATA = (
        "Recovery with external data",
        "Some variables separate the outcome from selection, and other data give their true distribution.",
    )
    SELECTION_BACK_DOOR = (
        "Selection back-door adjustment",
        "A set with a known distribution blocks the back-door paths and separates the outcome from selection.",
    )
    ADJUSTMENT_IN_SAMPLE = (
        "Adjustment within the selected sample",
        "The variables adjusted for block the biasing paths, and selection doesn't distort their distribution.",
    )
    ADJUSTMENT_PAIR = (
        "Adjustment pair",
        "The selected sample is adjusted for one set, and reweighted to the true distribution of a part of it.",
    )
    GENERALISED_TRIAL = (
        "Generalising a trial",
        "Within the groups compared, those in the trial respond as everyone else would.",
    )
    DIRECT_TRANSPORT = "Direct transport", "No difference between the populations bears on the answer."
    TRANSPORT = (
        "Transport formula",
        "Within levels of some variables the populations agree, so the result is reweighted to the target's levels.",
    )
    COMBINED = "Combining datasets", "One dataset gives the answer within groups, and another the groups' shares."

    def __init__(self, title: str, reason: str) -> None:
        self.title = title
        self.reason = reason


def method_of_reading(reader: Reader, reading: Reading) -> Method:
    asked, source = reader.asked, reading.source
    if asked.do and not asked.do & reader.graph.ancestors(asked.outcomes | asked.given):
        return Method.NO_EFFECT
    if _foreign(reader, source):
        return Method.DIRECT_TRANSPORT
    if asked.do and source.do & ~asked.do:
        return Method.SURROGATE
    if _selected(reader, source):
        return Method.GENERALISED_TRIAL if source.do & asked.do else Method.IGNORABLE_SELECTION
    if not asked.do:
        return Method.READ
    return Method.UNCONFOUNDED if asked.do & ~source.do else Method.EXPERIMENT


def method_of_reweighting(reader: Reader, found: Reweighting) -> Method:
    do, source = reader.asked.do, found.within.source
    if _foreign(reader, source):
        return Method.TRANSPORT
    if do and source.do & ~do:
        return Method.SURROGATE
    post_treatment = found.over & reader.graph.descendants(do)
    if not _selected(reader, source):
        return Method.BACK_DOOR if do & ~source.do and not post_treatment else Method.COMBINED
    if source.do & do:
        return Method.GENERALISED_TRIAL
    if found.weights[0].source is source and not post_treatment and do:
        return Method.ADJUSTMENT_IN_SAMPLE
    return Method.SELECTION_BACK_DOOR if do and not post_treatment else Method.EXTERNAL_DATA


def _foreign(reader: Reader, source: Source) -> bool:
    return reader.study.data[source.position].population is not None


def _selected(reader: Reader, source: Source) -> bool:
    return bool(source.fixed & reader.indicators & ~reader.asked.given)
