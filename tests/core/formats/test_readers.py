"""Each case gives a text and its reading in brief: links, lone nodes, and `role=name`."""

from random import Random

import pytest

from causal_core.diagram import Link
from causal_core.errors import StudyError
from causal_core.formats.export import export
from causal_core.formats.files import parse, read
from causal_core.formats.study_file import to_json
from causal_core.layout import node_boxes
from tests.support.readings import brief

LEGACY = "T E @0,0\nR O @2,0\nAge%20group A @1,1\nH U @1,-1\n\nAge%20group T @0,1 R\nT R\nH R"
FUSION = """<POPULATIONS>
*: Target
b: Abroad

<NODES>
T "Daily dose" -80,0
R 80, 0
H L
K SB
D TR [b]

<EDGES>
T -> R
H -> R
T -- H 0.25
H -> K
D -> R

<TASK>
treatment: T
outcome: R
adjusted:

<EXPERIMENTS>
*:
b: T

<EXTERNAL_DATA>
R
"""
SCRIPT = """library(dagitty)  # it’s on CRAN
code <- 'dag { a -> b -> c; h -> c }'
g <- dagitty::dagitty(x = code)
exposures(g) <- "a"
outcomes(g) = c("c")
latents(g) <- "h"
coordinates(g) <- list(x = c(a = 0, b = 1, c = 2, h = 2), y = c(a = 0, b = 0, c = 0, h = -1))
for (i in 1:3) { print(paths(g)[[1]] %in% "x") }
"""
READINGS = {
    "dag { a -> b -> c }": "a->b b->c",
    "DAG mine {a<-b<->c;d}": "b->a b<->c d",
    "strict dag { {a b} -> {c -> d} }": "a->c a->d b->c b->d c->d",
    "pdag { a -> b }": "a->b",
    "dag { dag -> digraph -> strict -> edge }": "dag->digraph digraph->strict strict->edge",
    'dag { a [e], b [o] c [adjusted,pos="1,2"] [l] a -> b }': "a->b c do=a outcome=b conditioned=c latent=c",
    "dag { a -> b [beta=-1e-3] b [selected] }": "a->b indicator=b",
    'dag { "a" + "1" -> "b\\\nc" }': "a1->bc",
    "dag {\u00a0a\u00a0→ रक्त }": "a->रक्त",
    "// first\n/* second */ dag { a -> b # third\n}": "a->b",
    "```\ndag { a -> b }\n```": "a->b",
    "a [exposure] a -> {b c}": "a->b a->c do=a",
    "{a b} -> c": "a->c b->c",
    "a -> b b -> c": "a->b b->c",
    '"a" -> "b" "c" -> "d"': "a->b c->d",
    "age -> bp bp -> death": "age->bp bp->death",
    "digraph { node [shape=box]; edge [color=red]; a:n -> b:port:s -> c }": "a->b b->c",
    'digraph "my graph" { Node [observed=no]; h; node [observed=yes]; h -> a }': "h->a latent=h",
    "digraph { { edge [dir=both]; a -> b } b -> c [dir=back] }": "a<->b c->b",
    "digraph { a -> b [dir=both, arrowtail=none]; a, b -> c }": "a->b a->c b->c",
    "digraph { a [label=<<b>A</b> x>, latent=false]; a -> subgraph s { b c } }": "a->b a->c",
    "digraph { a -> b [style=invis] }": "a b",
    LEGACY: "Age_group->T Age_group->R T->R H->R do=T outcome=R conditioned=Age_group latent=H",
    "a\nb\n\na b\nb a": "a<->b",
    "a E\nb O": "a b do=a outcome=b",
    "air quality E\nb O\n\nair quality b": "air_quality->b do=air_quality outcome=b",
    "a 1\nb 1\n\n0 1\n0 0": "a->b",
    "E E\nO O\nA 1\n\nA E O\nE O": "A->E A->O E->O do=E outcome=O",
    FUSION: "T->R H->R H<->T H->K Abroad->R do=T outcome=R latent=H indicator=K",
    SCRIPT: "a->b b->c h->c do=a outcome=c latent=h",
    'dagitty(r"(dag { "a" -> b })")': "a->b",
    "dagitty('a -> b')": "a->b",
    'graph = """digraph { a -> b }"""': "a->b",
    "dagitty(paste('dag {', 'a -> b', '}'))": "a->b",
    "dagitty('a E\nb O\n\na b')": "a->b do=a outcome=b",
    'DiagrammeR::grViz("\n digraph { a -> b }")': "a->b",
    "g <- ggdag::dagify(`b p` ~ a * c, a ~~ c, d ~ 1, exposure = 'a') %>% tidy_dagitty()": "a->b_p c->b_p a<->c d do=a",
    "hidden <- c('h')\ndagify(y + z ~ (x + h), latent = hidden, outcome = NULL)": "x->y h->y x->z h->z latent=h",
    "Smoking -> Tar deposits -> Lung cancer": "Smoking->Tar_deposits Tar_deposits->Lung_cancer",
    "Vitamin D → Follow-up; Age ↔ mg/dl # why": "Vitamin_D->Follow-up Age<->mg/dl",
    "Income -> Income tax\nIQ (age 7) <-- Income": "Income->Income_tax Income->IQ_(age_7)",
    "a, b -> c, “d, e”\nlone": "a->c b->c a->d,_e b->d,_e lone",
    "a -> b  cell\nb\u00a0cell -> c": "a->b_cell b_cell->c",
    '```json\n{"version": 1.0, "nodes": ["a"]}\n```': "a",
    "Exposure: a\nOutcome : b\na-->b": "a->b do=a outcome=b",
}
REFUSALS = {
    "dag {\na -> b\nb -> c\nc -> a\nd -> e }": "Line 4: The arrows form a cycle: a → b → c → a",
    "dag {\n a -> a }": "Line 2: “a” is joined to itself",
    "dag {\n\n a -- b }": "Line 3, column 4: An edge without a direction",
    "dag { a @-> b }": "Line 1, column 9: An edge with a circle mark",
    "mag { a -> b }": "ancestry",
    "dag {\n a -> b": "Line 1, column 5: This “{” is never closed",
    'dag { a -> "b }': "Line 1, column 12: These quotes are never closed",
    "dag { -> b }": "arrow needs a name just before it",
    "dag { a -> b? }": "“?” doesn’t belong here. If it is part of a name",
    "dag { node [exposure] node -> b }": "reserved word",
    "dag { a -> {} }": "empty group",
    "dag { a -> b, c -> d }": "A comma between two arrows",
    "dag { a -> b }\nc -> d": "Line 2: This stands outside",
    "dag { x-ray -> b }": 'write "x-ray"',
    'dag { a [pos="left"] }': "A position should be two numbers",
    "dag {\na [exposure,latent] }": "Line 2: “a” can’t be both a treatment and latent",
    'dag { "" -> a }': "empty name",
    "digraph { edge [arrowhead=none]\n a -> b }": "Line 2, column 4: An edge without a direction",
    "a E\nb O\n\na q": "Line 4: “q” is used in an edge",
    "a E\na O\n\na a": "Line 2: “a” is declared twice",
    "a E\nb O\n\n0 1 0\n0 0 0": "Line 4: The matrix needs",
    "<NODES>\na\n<EDGES>\na -> q": "Line 4: This line names “q”",
    "<NODES>\na C": "type “C” has no meaning",
    "<NODES>\na\n<COUNTERFACTUALS>\nx": "Line 3, column 1: The section",
    "<NODES>\na\nt TR [z]": "“z” isn’t listed under <POPULATIONS>",
    "<NODES>\na\nt TR\n<EDGES>\na -> t": "arrows can only leave it",
    "# first\ng <- dagitty('dag {\n a -- b }')": "Line 3, column 4: An edge without a direction",
    "dagitty(readLines('g.txt'))": "never run",
    "dagify(y ~ log(x))": "“(” has no meaning",
    "dagify(y ~ x - z)": "“-” has no meaning",
    "dagify(y ~ x +)": "needs a name at its end",
    "dagify(y ~ x,\n latent = 'q')": "Line 2: This line names “q”",
    "g <- dagitty('a -> b')\nlatents(g) <- names(g)[1]": "never run",
    "a -> b\nb - c": "Line 2, column 3: An edge without a direction",
    "a -> b\nb--c": "Line 2, column 2: An edge without a direction",
    "a -> b\nb o-> c": "circle mark",
    "a -> b\nb ->": "Line 2, column 3: This arrow needs a name after it",
    "a -> b, c -> d": "A comma between two arrows",
    "Statin -> b\ntreatment: Statn": "Line 2: This line names “Statn”, which isn’t in the diagram. Did you mean",
    "a -> b\ntreatmnt: a": "Did you mean “treatment”",
    "a -> b\nmeasured: a": "“dataset: Survey” above it",
    "a -> b\nlatent: a\ndataset: D\n measured: a": "Line 3: This dataset (“measured”) names “a”, which is latent",
    "a -> b\ndataset:\n from: Mars": "Line 3: This line names “Mars”",
    "a -> b\namong: a": "isn’t a sampling indicator",
    "Dear colleague, here it is.": "isn’t a diagram in a known format",
    "age,bp\n40,120": "looks like a table",
}


@pytest.mark.parametrize("text", READINGS)
def test_reading(text):
    assert brief(parse(text)) == set(READINGS[text].split())


@pytest.mark.parametrize("text", [text for text in READINGS if "\\\n" not in text])
def test_untidy_files_read_like_clean_ones(text):
    untidy = ["\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), f"\n \n{text}\n\n\t\n"]
    for variant in (*untidy, text.replace("\n", "\n\n"), text.replace("\n", "  \n")):
        assert parse(variant, "DIAGRAM.TXT") == parse(text), variant


@pytest.mark.parametrize("text", REFUSALS)
def test_refusal(text):
    with pytest.raises(StudyError) as refusal:
        parse(text)
    assert REFUSALS[text] in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("dag { a -> b [outcome] }", "“outcome” follows an arrow"),
        ("digraph { a -> b [style=invis] }", "invisible edge"),
        ("a -> b c -> d", "“b c” was read as several names"),
        ("age -> death sex -> death", "“death sex” was read as one name"),
        ("dag { Smoking; Tar\nsmoking; Cancer }", "Line 2: “smoking” and “Smoking” look alike"),
        ("dagify(a ~ b)\ndagify(c ~ d)", "There are 2 diagrams"),
        ("dagify(a ~ b, coords = layout())", "laid out afresh"),
    ],
)
def test_guesses_and_omissions_are_reported(text, notice):
    assert notice in " ".join(read(text).notices)


@pytest.mark.parametrize(
    "text",
    [
        'dag { low [pos="0.1,0.9"] high [pos="0.5,0.1"] }',
        'digraph { low [pos="0,0!"]; high [pos="1,2!"] }',
        "low 1 @-3,1\nhigh 1 @-2,0",
        "<NODES>\nlow -80,60\nhigh 80,-60",
        "dagify(low ~ high, coords = list(x = c(low = -1, high = 0), y = c(low = 0, high = 1.5)))",
        "xy <- data.frame(name = c('low', 'high'), x = c(0, 1), y = c(0, 1))\ndagify(low ~ high, coords = xy)",
    ],
)
def test_each_tool_keeps_its_own_up_and_down(text):
    (low_x, low_y), (high_x, high_y) = (parse(text).positions[name] for name in ("low", "high"))
    assert low_x < high_x - 50
    assert low_y > high_y + 50


def test_an_r_assignment_is_not_taken_for_an_arrow():
    with pytest.raises(StudyError, match="no call to dagitty or dagify"):
        parse("total <- 5", "analysis.R")


def test_long_names_get_room():
    text = "dag {" + " ".join(f'"a rather long name {i}" [pos="{i},0"]' for i in range(6)) + "}"
    first, second, *_ = node_boxes(parse(text)).values()
    assert second.x - first.x > first.width


def test_a_control_point_becomes_a_bend_on_the_same_side():
    document = parse('dag { a [pos="0,0"] b [pos="200,0"] b <-> a [pos="100,-80"] }')
    assert document.link(Link.arc("a", "b")).bend == ((0.5, 40),)


def test_labels_are_kept():
    assert parse("dagify(y ~ x, labels = c('x' = 'Dose, daily'))").node("x").label == "Dose, daily"
    assert parse(FUSION).node("T").label == "Daily dose"


def test_fusion_sections_become_datasets():
    assert [(card.measured, card.do, card.selected, card.population) for card in parse(FUSION).cards] == [
        (("T", "R"), (), ("K",), None),
        (("R",), ("T",), ("K",), "Abroad"),
        (("R",), (), (), None),
    ]


def mutated(rng, texts):
    pieces = [
        *"\"'`\\{}[]()<>-~@,;:=#%+\n \0\x85“é",
        "->",
        "<->",
        "--",
        "/*",
        "1e999",
        "\\ud800",
        "\ud800",
        "c()",
        "dag",
    ]
    text = rng.choice(texts)
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(text))
        other = rng.choice(texts)
        insert = rng.choice(["", rng.choice(pieces), other[rng.randrange(len(other)) :][: rng.randint(1, 20)]])
        text = text[:start] + insert + text[start + rng.choice([0, 0, 1, 3, 12]) :]
    return text


def test_mangled_text_is_read_or_cleanly_refused():
    rng = Random(11)
    texts = [*READINGS, *REFUSALS, *(export(parse(FUSION), to) for to in ("json", "lines", "dot", "dagitty"))]
    messages, accepted = [], 0
    for _ in range(3000):
        try:
            document = parse(mutated(rng, texts))
        except StudyError as error:
            messages.append(str(error))
        else:
            assert to_json(parse(export(document, "json"))) == to_json(document)
            accepted += 1
    assert min(accepted, len(messages)) > 300
    assert all("\n" not in message and len(message.encode()) < 600 for message in messages)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("dagify(" + "y ~ x, " * 20_001, "20,001 arrows and arcs"),
        ("graph [ directed 1 " + "node [ id 1 ]" * 2_001, "2,001 nodes"),
    ],
    ids=["R", "GML"],
)
def test_a_text_past_the_limits_is_refused_unparsed(text, said):
    with pytest.raises(StudyError, match=said):
        parse(text)


def test_model_code_may_have_as_many_nodes_as_the_limit_and_no_more():
    def code(count):
        return "strict digraph study {\nrankdir=LR\nnode [shape=box]\n" + "\n".join(f"v{n}" for n in range(count))

    assert len(parse(code(2000) + "}").diagram.nodes) == 2000
    with pytest.raises(StudyError, match="Line 2004: There are too many nodes"):
        parse(code(2002) + " the rest is never read ]")
