"""Chooses the graphs of what rests on what: a map of all the topics, and then a graph for each.

The edges are the uses that the kernel saw in each proof. No picture holds every result, since nobody could read it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from regretless.report.graph_layout import Drawing, draw, without_shortcuts
from regretless.report.outline import Entry
from regretless.report.verdicts import MARKS


@dataclass(frozen=True)
class Node:
    label: str
    title: str
    anchor: str  # empty for a result that is not in the report
    kind: str


@dataclass(frozen=True)
class Graph:
    name: str
    anchor: str
    nodes: dict[str, Node]
    drawing: Drawing


def graphs_of(entries: Sequence[Entry], by_id: Mapping[str, Entry]) -> tuple[Graph | None, list[Graph]]:
    """The map, if there are topics that rest on others, and the graph of each topic whose proofs use anything."""
    edges: dict[str, list[tuple[str, str]]] = {}
    for entry in entries:
        for used in entry.result.uses:
            edges.setdefault(entry.topic, []).append((used, entry.result.id))
    graphs = [_topic(topic, f"graph-{k}", found, by_id) for k, (topic, found) in enumerate(edges.items())]
    between = [(by_id[used].topic, topic) for topic, found in edges.items() for used, _ in found if used in by_id]
    between = without_shortcuts([edge for edge in dict.fromkeys(between) if edge[0] != edge[1]])
    if not between:
        return None, graphs
    sizes = Counter(entry.topic for entry in entries if not entry.is_erratum)
    anchors = {entry.topic: entry.anchor for entry in reversed(entries)} | {
        graph.name: graph.anchor for graph in graphs
    }
    nodes = {
        topic: Node(f"{topic} · {sizes[topic]}", f"{topic}: {sizes[topic]} results", anchors[topic], "topic")
        for topic in dict.fromkeys((*(topic for edge in between for topic in edge), *sizes))
    }
    return Graph("topics", "graph-topics", nodes, _drawn(nodes, between)), graphs


def _topic(topic: str, anchor: str, edges: list[tuple[str, str]], by_id: Mapping[str, Entry]) -> Graph:
    nodes = {id: _node(id, by_id.get(id), topic) for edge in edges for id in edge}
    return Graph(topic, anchor, nodes, _drawn(nodes, edges))


def _node(id: str, entry: Entry | None, topic: str) -> Node:
    if entry is None:
        return Node(id, f"{id}: not in this report", "", "outside")
    verdict = entry.result.verdict
    kind = verdict + " outside" * (entry.topic != topic) + " headline" * entry.result.headline
    return Node(f"{MARKS[verdict]} {id.removeprefix(f'{topic}.')}", f"{id}: {verdict}", entry.anchor, kind)


def _drawn(nodes: Mapping[str, Node], edges: Sequence[tuple[str, str]]) -> Drawing:
    return draw({key: node.label for key, node in nodes.items()}, edges)
