import math
import random
from itertools import combinations, pairwise

import pytest

from causal_core.diagram import Link
from causal_core.formats.study_file import from_json, to_json
from causal_core.layout import label_lines, link_bends, link_curves, node_boxes, node_size, placed, tidy
from causal_core.layout.boxes import around, text_width
from causal_core.layout.curves import point_at, spline, turned, waypoints
from tests.support.studies import random_document, sketch


def at(document, **positions):
    return document.with_nodes({name: {"position": point} for name, point in positions.items()})


def pierced(document):
    """Each link with a node that its drawn curve enters, by brute force."""
    boxes, found = node_boxes(document), set()
    for link, curve in link_curves(document).items():
        for segment in curve:
            xs, ys = zip(*segment, strict=True)
            left, right, top, bottom = min(xs), max(xs), min(ys), max(ys)
            near = [
                name
                for name, box in boxes.items()
                if left - box.width < box.x < right + box.width and top - box.height < box.y < bottom + box.height
            ]
            steps = int(sum(math.dist(*pair) for pair in pairwise(segment)) / 10) + 2
            points = [point_at(segment, i / steps) for i in range(steps + 1)]
            found |= {(link, name) for name in near if any(boxes[name].distance(point) < 0 for point in points)}
    return found


def overlapping(document):
    return [
        (one, other)
        for (one, a), (other, b) in combinations(node_boxes(document).items(), 2)
        if abs(a.x - b.x) < (a.width + b.width) / 2 and abs(a.y - b.y) < (a.height + b.height) / 2
    ]


def wordy(rng, size, links):
    words = ["Age", "blood pressure", "at the first visit", "収入", "socioeconomic", "x"]
    names = [f"{' '.join(rng.sample(words, rng.randint(1, 3)))} {i}" for i in range(size)]
    pairs = sorted({tuple(sorted(rng.sample(range(size), 2))) for _ in range(links)})
    pairs = [[names[i], names[j]] for i, j in pairs]
    arcs = rng.sample(pairs, len(pairs) // 10) + [rng.sample(names, 2) for _ in range(size // 6)]
    return from_json({"nodes": names, "edges": pairs, "bidirected": arcs})


@pytest.mark.parametrize("seed", range(40))
def test_no_link_runs_through_a_node_in_the_tidy_layout(seed):
    rng = random.Random(seed)
    size = rng.randint(4, 30)
    document = tidy(wordy(rng, size, size * 2) if seed % 2 else random_document(rng, min(size, 12)))
    assert set(document.positions) == set(document.diagram.nodes)
    assert overlapping(document) == []
    assert pierced(document) == set()


def test_a_diagram_too_large_for_links_to_dodge_is_routed_as_well():
    document = tidy(wordy(random.Random(1), 110, 200))
    assert overlapping(document) == []
    assert pierced(document) == set()


def test_causes_come_before_effects_along_one_axis():
    for seed in range(20):
        document = tidy(random_document(random.Random(seed), 9))
        ends = [(document.positions[tail], document.positions[head]) for tail, head in document.diagram.arrows]
        assert any(all(tail[axis] < head[axis] for tail, head in ends) for axis in (0, 1)), seed


def test_a_small_diagram_reads_from_left_to_right_with_straight_arrows():
    document = tidy(sketch("Z->X->Y Z->Y"))
    assert sorted(document.positions, key=document.positions.get) == ["Z", "X", "Y"]
    assert set(link_bends(document).values()) == {()}


def test_tidying_depends_on_the_diagram_alone_and_survives_a_file():
    document = tidy(wordy(random.Random(3), 20, 45))
    assert tidy(document) == document
    assert from_json(to_json(document)) == document


def test_the_largest_diagram_gets_a_layout_that_a_file_can_hold():
    document = tidy(wordy(random.Random(0), 2_000, 17_000))
    assert len(set(document.positions.values())) == 2_000
    assert from_json(to_json(document)) == document


@pytest.mark.parametrize("missing", [1, 5, 60])
def test_placing_leaves_the_placed_nodes_alone(missing):
    whole = tidy(wordy(random.Random(missing), 70, 90))
    partial = whole.with_nodes({name: {"position": None} for name in whole.diagram.nodes[:missing]})
    document = placed(partial)
    assert partial.positions.items() <= document.positions.items()
    assert len(document.positions) == 70
    assert overlapping(document) == []
    assert placed(document) is document


def test_an_empty_or_unlinked_diagram_is_placed():
    assert tidy(from_json({"nodes": []})).positions == {}
    assert overlapping(placed(from_json({"nodes": list("ABCDEFG"), "populations": {"A": []}}))) == []


def test_an_arrow_bows_around_a_node_unless_the_user_straightened_it():
    document = at(sketch("X->M->Y X->Y"), X=(0, 0), M=(150, 0), Y=(300, 0))
    assert pierced(document) == set()
    assert pierced(document.with_links({Link.arrow("X", "Y"): {"bend": ()}})) == {(Link.arrow("X", "Y"), "M")}


def test_a_bend_is_to_the_left_on_screen_and_the_same_when_turned():
    tail, head = node_boxes(at(sketch("X->Y"), X=(0, 0), Y=(200, 0))).values()
    assert waypoints(tail, head, ((0.25, 30),))[1] == (50, -30)
    assert waypoints(head, tail, turned(((0.25, 30),)))[1] == (50, -30)


def test_one_waypoint_makes_a_parabola():
    first, _ = spline([(-100, 100), (0, 0), (100, 100)])
    for t in (0.2, 0.5, 0.9):
        x, y = point_at(first, t)
        assert y == pytest.approx(x * x / 100)


def test_curves_end_just_outside_their_nodes_even_when_those_coincide():
    document = at(sketch("X->Y X<->Y"), X=(0, 0), Y=(200, 90))
    boxes = node_boxes(document)
    for curve in link_curves(document).values():
        assert boxes["X"].distance(curve[0][0]) == pytest.approx(3, abs=0.1)
        assert boxes["Y"].distance(curve[-1][-1]) == pytest.approx(3, abs=0.1)
    assert len(link_curves(at(document, Y=(0, 0)))) == 2


@pytest.mark.parametrize(
    "name",
    [
        "Systolic blood pressure at the first visit",
        "W" * 200,
        "世帯の年間収入と教育水準の組み合わせ",
        "ضغط الدم الانقباضي عند الزيارة الأولى",
        "household_income_before_tax_in_2019",
        "👩‍👩‍👧" * 12,
    ],
)
def test_a_long_name_wraps_and_loses_nothing(name):
    lines, (width, height) = label_lines(name), node_size(name)
    assert len(lines) > 1
    assert "".join(lines).replace(" ", "") == name.replace(" ", "")
    assert not any(line.startswith("\u200d") or line.endswith("\u200d") for line in lines)
    assert max(map(text_width, lines)) < width < 600
    assert height < 250


@pytest.mark.parametrize("side", [1, -1])
def test_a_bowed_link_leaves_room_for_a_straight_one_that_was_drawn_after_it(side):
    document = at(sketch("A->B A->C M D"), A=(0, 0), M=(200, 0), B=(400, 0), C=(600, side * 200), D=(0, side * -900))
    ((_, left),) = link_bends(document)[Link.arrow("A", "B")]
    assert left * side > 0


def test_a_deep_diagram_closes_its_gaps_to_stay_legible_on_a_page():
    chain = "->".join(f"Visit{number}" for number in range(9))
    document = tidy(sketch(f"{chain} Visit0->Visit8 Visit1->Visit7"))
    whole = around(node_boxes(document).values())
    assert min(760 / whole.width, 600 / whole.height) > 0.8
    assert pierced(document) == set()
