"""Draws a directed graph from left to right, by Sugiyama's method.

Each node goes in the column after everything that it rests on. An edge that skips a column gets a waypoint there, and a
few sweeps move each node towards its neighbours, which removes most crossings.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

Edge = tuple[str, str]

NODE_HEIGHT = 24
_LETTER, _PADDING, _GAP, _MARGIN = 7.3, 16, 44, 6  # pixels; labels are in a monospaced font
_NODE_ROOM, _EDGE_ROOM = 32, 9
_SWEEPS = 4


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    nodes: dict[str, tuple[int, int, int]]  # left, middle and width
    edges: dict[Edge, str]  # SVG paths


def layers(nodes: Iterable[str], edges: Iterable[Edge]) -> dict[str, int]:
    """The length of the longest path into each node. An edge that would close a cycle is ignored."""
    before: dict[str, list[str]] = {node: [] for node in nodes}
    for source, target in dict.fromkeys(edges):
        if source in before and target in before:
            before[target].append(source)
    depth: dict[str, int] = {}
    entered: set[str] = set()
    pending = list(reversed(before))
    while pending:
        node = pending.pop()
        if node not in entered:
            entered.add(node)
            pending += [node, *[source for source in before[node] if source not in entered]]
        elif node not in depth:
            depth[node] = 1 + max((depth.get(source, -1) for source in before[node]), default=-1)
    return depth


def without_shortcuts(edges: Sequence[Edge]) -> list[Edge]:
    """The edges that no longer path implies."""
    depth = layers([node for edge in edges for node in edge], edges)
    above: dict[str, set[str]] = {node: set() for node in depth}
    kept = {(source, target) for source, target in edges if depth[source] >= depth[target]}
    for source, target in sorted(edges, key=lambda edge: (depth[edge[1]], -depth[edge[0]])):
        if depth[source] < depth[target] and source not in above[target]:
            kept.add((source, target))
            above[target] |= above[source] | {source}
    return [edge for edge in edges if edge in kept]


def draw(labels: Mapping[str, str], edges: Sequence[Edge]) -> Drawing:
    depth = layers(labels, edges)
    for node in sorted(depth, key=lambda node: -depth[node]):  # a node with nothing under it sits by its first user
        if depth[node] == 0:
            depth[node] = max(0, min((depth[target] for source, target in edges if source == node), default=1) - 1)
    columns: list[list[Hashable]] = [[] for _ in range(max(depth.values()) + 1)]
    for node in labels:
        columns[depth[node]].append(node)
    routes: dict[Edge, list[Hashable]] = {}
    for edge in edges:
        source, target = sorted(edge, key=depth.__getitem__)
        routes[edge] = [source, *[(source, k) for k in range(depth[source] + 1, depth[target])], target]
        for k, waypoint in enumerate(routes[edge][1:-1], depth[source] + 1):
            if waypoint not in columns[k]:
                columns[k].append(waypoint)
    y = _heights(columns, routes.values())
    span: dict[Hashable, tuple[int, int]] = {}
    left = _MARGIN
    for column in columns:
        width = round(_LETTER * max((len(labels[n]) for n in column if isinstance(n, str)), default=0)) + _PADDING
        span |= dict.fromkeys(column, (left, left + width))
        left += width + _GAP
    return Drawing(
        left - _GAP + _MARGIN,
        max(y.values()) + NODE_HEIGHT // 2 + _MARGIN,
        {node: (span[node][0], y[node], span[node][1] - span[node][0]) for node in labels},
        {edge: _path(route, span, y) for edge, route in routes.items()},
    )


def _heights(columns: list[list[Hashable]], routes: Iterable[list[Hashable]]) -> dict[Hashable, int]:
    """Sweep to and fro, moving each node towards the mean height of its neighbours in the column just placed."""
    left: dict[Hashable, list[Hashable]] = {node: [] for column in columns for node in column}
    right: dict[Hashable, list[Hashable]] = {node: [] for node in left}
    for source, target in dict.fromkeys(pair for route in routes for pair in pairwise(route)):
        left[target].append(source)
        right[source].append(target)
    y = {node: float(k * _NODE_ROOM) for column in columns for k, node in enumerate(column)}
    for sweep in range(2 * _SWEEPS):
        for column in columns[:: -1 if sweep % 2 else 1]:
            near, far = (right, left) if sweep % 2 else (left, right)
            wished = {node: fmean(y[other] for other in near[node] or far[node] or [node]) for node in column}
            y |= _spread(sorted(column, key=wished.__getitem__), wished)
    top = min(y.values())
    return {node: round(height - top) + NODE_HEIGHT // 2 + _MARGIN for node, height in y.items()}


def _spread(column: Sequence[Hashable], wished: Mapping[Hashable, float]) -> dict[Hashable, float]:
    """The heights nearest those wished for that leave room between neighbours, by pooling adjacent violators."""
    rooms = [_NODE_ROOM if isinstance(node, str) else _EDGE_ROOM for node in column]
    offsets, used = [], 0.0
    for room in rooms:
        offsets.append(used + room / 2)
        used += room
    pools: list[list[float]] = []
    for node, offset in zip(column, offsets, strict=True):
        pools.append([wished[node] - offset])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    bases = [base for pool in pools for base in [fmean(pool)] * len(pool)]
    return {node: base + offset for node, base, offset in zip(column, bases, offsets, strict=True)}


def _path(route: Sequence[Hashable], span: Mapping[Hashable, tuple[int, int]], y: Mapping[Hashable, int]) -> str:
    path = f"M{span[route[0]][1]} {y[route[0]]}"
    for source, target in pairwise(route):
        start, end = span[source][1], span[target][0]
        path += f"H{start}C{(start + end) // 2} {y[source]} {(start + end) // 2} {y[target]} {end} {y[target]}"
    return path
