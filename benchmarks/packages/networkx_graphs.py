"""Survey random graphs with NetworkX: paths, centrality, flows, trees and communities."""
import random
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import networkx as nx

GRAPHS = 4
NODES = 150


def work(seed: int) -> int:
    rng = random.Random(seed)
    graph = nx.connected_watts_strogatz_graph(NODES, 6, 0.2, seed=seed)
    for _, _, edge in graph.edges(data=True):
        edge["weight"] = edge["capacity"] = rng.randint(1, 20)
    acyclic = nx.DiGraph(sorted(edge) for edge in graph.edges)
    between = nx.betweenness_centrality(graph)
    survey = [
        sum(sum(lengths.values()) for _, lengths in nx.all_pairs_dijkstra_path_length(graph)),
        max(between, key=between.get),
        [nx.maximum_flow_value(graph, 0, sink) for sink in range(50, 56)],
        nx.minimum_spanning_tree(graph).size("weight"),
        round(nx.average_clustering(graph), 9),
        sorted(map(len, nx.community.louvain_communities(graph, seed=seed))),
        sum(1 for _ in nx.find_cliques(graph)),
        nx.dag_longest_path_length(acyclic),
        nx.transitive_reduction(acyclic).number_of_edges(),
        max(nx.greedy_color(graph).values()),
    ]
    return zlib.crc32(repr(survey).encode())


with ThreadPoolExecutor(int(sys.argv[1])) as pool:
    print("networkx_graphs", *(f"{crc:08x}" for crc in pool.map(work, range(GRAPHS))))
