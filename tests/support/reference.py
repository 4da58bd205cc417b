"""Slow, obvious versions of graph operations, to compare the product with."""

import networkx as nx


def as_dag(diagram):
    """The diagram as a networkx DAG, with a hidden cause for each arc."""
    dag = nx.DiGraph(diagram.arrows)
    dag.add_nodes_from(diagram.order)
    dag.add_edges_from((arc, end) for arc in diagram.arcs for end in arc)
    return dag
