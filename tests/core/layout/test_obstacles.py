from random import Random

from causal_core.diagram import Link
from causal_core.layout.boxes import Box
from causal_core.layout.obstacles import Obstacles

LINK = Link.arrow("0", "1")


def scattered(rng):
    return {str(n): Box(rng.randrange(900), rng.randrange(600), rng.randrange(52, 200), 40, 20) for n in range(25)}


def gap(box, tail, head):
    """From the box to the nearest of many points on the line, across or down."""
    points = ((tail.x + (head.x - tail.x) * n / 1000, tail.y + (head.y - tail.y) * n / 1000) for n in range(1001))
    return min(max(abs(x - box.x) - box.width / 2, abs(y - box.y) - box.height / 2) for x, y in points)


def test_a_straight_link_crosses_the_nodes_that_it_comes_near():
    for seed in range(15):
        tail, head, *_ = (boxes := scattered(Random(seed))).values()
        gaps = {name: gap(box, tail, head) for name, box in boxes.items() if name not in LINK}
        crossed = set(Obstacles(boxes).crossed(LINK, ()))
        assert {name for name in gaps if gaps[name] < 6} <= crossed <= {name for name in gaps if gaps[name] < 7}


def test_the_least_blocked_bend_is_the_first_that_touches_the_fewest_nodes():
    for seed in range(40):
        obstacles = Obstacles(scattered(Random(seed)))
        bends = [((0.5, bow),) for bow in range(-200, 200, 40)]
        touched = {bend: len(set(obstacles.crossed(LINK, bend))) for bend in bends}
        if blocked := [bend for bend in bends if touched[bend]]:
            assert obstacles.least_blocked(LINK, blocked) == min(blocked, key=touched.get)
