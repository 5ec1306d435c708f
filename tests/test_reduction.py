import math
import tracemalloc

import networkx as nx
import numpy as np
import pytest
from scipy import integrate, stats

import orthosem
from orthosem.independence import sampling
from orthosem.independence.ipe import precision
from orthosem.independence.reduction import (
    boundary_cosines,
    boundary_statements,
    dimension,
    reduced_ipe,
)
from orthosem.orthogonality.projection import conditional_cosine

GRAPHS = [
    nx.karate_club_graph(),
    nx.grid_2d_graph(5, 6),
    nx.disjoint_union(nx.star_graph(9), nx.empty_graph(2)),
]


def tail(m, eps):
    """P(|cos| > eps) in m dimensions, from the density of the angle."""
    outer, whole = (
        integrate.quad(lambda t: math.cos(t) ** (m - 2), start, math.pi / 2, epsabs=0)[0]
        for start in (math.asin(eps), 0)
    )
    return outer / whole


@pytest.mark.parametrize(
    ("triples", "r", "eps", "delta"),
    [(9702, 2, 0.1, 0.05), (1, 0, 0.6, 0.3), (10**9, 7, 0.3, 1e-3)],
)
def test_dimension_is_the_least_that_each_bound_allows(triples, r, eps, delta):
    m = dimension(triples, r, eps, delta) - r
    bounds = [2 * triples * math.exp(-size * eps**2 / 2) for size in (m, m - 1)]
    assert bounds[0] <= delta < bounds[1]
    m = dimension(triples, r, eps, delta, exact=True) - r
    assert triples * tail(m, eps) <= delta < triples * tail(m - 1, eps)


def test_boundary_statements_count_the_simple_graph():
    assert boundary_statements(nx.MultiGraph([(0, 1), (0, 1), (0, 2), (0, 3), (0, 0)])) == (6, 3)
    assert boundary_statements(nx.Graph()) == (0, 0)


@pytest.mark.parametrize("method", [sampling.by_elimination, sampling.by_series])
@pytest.mark.parametrize("rho", [0.01, 0.9, 0.999])
@pytest.mark.parametrize("graph", GRAPHS)
def test_each_method_is_a_root_of_the_inverse(method, rho, graph):
    root = np.eye(len(graph))
    method(precision(graph, rho), root)
    exact = orthosem.ipe(graph, rho=rho)
    lengths = np.linalg.norm(exact, axis=1)
    assert (abs(root @ root.T - exact @ exact.T) < 1e-5 * np.outer(lengths, lengths)).all()


@pytest.mark.parametrize("graph", [GRAPHS[0], nx.complete_bipartite_graph(75, 75)])
def test_the_reduced_gram_matrix_estimates_the_exact_one(graph):
    k = 5000
    exact, reduced = orthosem.ipe(graph, rho=0.8), reduced_ipe(graph, k, rho=0.8)
    gram = exact @ exact.T
    errors = np.sqrt((gram**2 + np.outer(gram.diagonal(), gram.diagonal())) / k)
    assert reduced.dtype == np.float32
    assert (abs(reduced @ reduced.T - gram) < 5.5 * errors).all()


def test_only_graphs_that_are_nearly_forests_are_eliminated(monkeypatch):
    used = []
    monkeypatch.setattr(sampling, "by_elimination", lambda *_: used.append("elimination"))
    monkeypatch.setattr(sampling, "by_series", lambda *_: used.append("series"))
    for graph in nx.cycle_graph(6000), nx.complete_graph(110), nx.star_graph(20_001):
        reduced_ipe(graph, 1)
    assert used == ["elimination", "series", "series"]


def test_noise_is_normal_never_repeats_and_ignores_the_threads(monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "3")
    noise = sampling.white_noise(3000, 4, seed=1)
    assert stats.kstest(noise.ravel(), "norm").pvalue > 0.001
    assert len(np.unique(noise, axis=0)) == 3000
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    assert np.array_equal(noise, sampling.white_noise(3000, 4, seed=1))


def test_the_seed_chooses_the_projection():
    first, again, other = (reduced_ipe(GRAPHS[0], 3, seed=seed) for seed in (4, 4, 5))
    assert np.array_equal(first, again) and not np.allclose(first, other)


def test_a_large_tree_is_within_the_bound_without_a_square_matrix():
    tree = nx.balanced_tree(3, 8)
    k = dimension(*boundary_statements(tree), eps=0.4)
    reduced_ipe(nx.path_graph(2), 1)  # compile before counting memory
    tracemalloc.start()
    vectors = reduced_ipe(tree, k)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(tree) ** 2 / 4
    assert max(np.nanmax(abs(c)) for c in boundary_cosines(vectors, tree, range(0, 9000, 90))) < 0.4


@pytest.mark.parametrize("k", [3, 40])
@pytest.mark.parametrize("rho", [0.5, 0.9998])
def test_boundary_cosines_match_one_projection_at_a_time(k, rho):
    graph = nx.relabel_nodes(nx.disjoint_union(GRAPHS[0], nx.empty_graph(1)), str)
    vectors, nodes = reduced_ipe(graph, k, rho=rho), list(graph)[::-1] * 3
    for node, found in zip(nodes, boundary_cosines(vectors, graph, nodes), strict=True):
        near = [int(other) for other in graph[node]]
        expected = conditional_cosine(vectors[int(node)], vectors, vectors[near])
        expected[int(node)] = np.nan
        assert np.allclose(found, expected, atol=1e-4, equal_nan=True)


def test_empty_cases():
    assert reduced_ipe(nx.Graph(), 4).shape == (0, 4)
    assert np.isfinite(reduced_ipe(nx.empty_graph(1), 4)).all()
    assert list(boundary_cosines(np.eye(2), nx.path_graph(2), [])) == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dimension(0, 2, 0.1), "triples"),
        (lambda: dimension(5, -1, 0.1), "r must"),
        (lambda: dimension(5, 2, 1), "eps"),
        (lambda: dimension(5, 2, 0.1, 0), "delta"),
        (lambda: reduced_ipe(nx.path_graph(3), 0), "k must"),
        (lambda: reduced_ipe(nx.path_graph(1000), 10**6), "2.8 GB"),
        (lambda: reduced_ipe(nx.path_graph(3), 2, seed=-1), "seed"),
        (lambda: reduced_ipe(nx.DiGraph(), 2), "undirected"),
        (lambda: boundary_cosines(np.eye(2), nx.path_graph(3), [0]), "one row"),
        (lambda: boundary_cosines(np.eye(3), nx.path_graph(3), [9]), "9 is not a node"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
