"""The graphs that the models run on: one tree for each sequence, all in the same flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

ROOT = -1  # the parent of a tree's first node


@dataclass(frozen=True, slots=True, eq=False)
class Forest:
    """Trees whose nodes are numbered so that a parent comes before its children.

    Attributes:
        bounds: (trees + 1,) Tree i has the nodes from `bounds[i]` up to `bounds[i + 1]`.
        parents: (nodes,) Each node's parent, or `ROOT`.
        links: (nodes,) Which pairwise table joins each node to its parent. A root's table gives
            its starting potential, in row 0.
        entity_nodes: (entities,) The node of each entity, for all sequences one after another.
    """

    bounds: np.ndarray
    parents: np.ndarray
    links: np.ndarray
    entity_nodes: np.ndarray


CHAIN_START, CHAIN_STEP = 0, 1
CHAIN_LINKS = 2


def chains(lengths: Sequence[int]) -> Forest:
    """Join each entity to the one before it."""
    bounds = np.cumsum([0, *lengths])
    nodes = np.arange(bounds[-1])
    is_first = nodes == np.repeat(bounds[:-1], lengths)
    parents = np.where(is_first, ROOT, nodes - 1)
    return Forest(bounds, parents, np.where(is_first, CHAIN_START, CHAIN_STEP), nodes)


def zone_cliques(start_zones: Sequence[np.ndarray], zones: int) -> Forest:
    """Join the entities that start in one zone through a hub node, and the hubs in a chain.

    Summing a hub out leaves one potential over all of its zone's entities, which is Hu's clique. A
    free table over a clique would grow exponentially; this one keeps inference exact and quick.
    Link z leads into the hub of zone z, and link `zones` + z from that hub to an entity.
    """
    hubs = np.arange(zones)
    bounds = np.cumsum([0, *(zones + len(starts) for starts in start_zones)])
    parents, links = np.empty((2, bounds[-1]), np.int64)
    for first, stop, starts in zip(bounds[:-1], bounds[1:], start_zones, strict=True):
        parents[first:stop] = np.concatenate([[ROOT], first + hubs[:-1], first + starts])
        links[first:stop] = np.concatenate([hubs, zones + starts])
    return Forest(bounds, parents, links, np.flatnonzero(links >= zones))
