"""The softmax family and its embeddings, against their definitions."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp

from orthosem import Embeddings, SoftmaxFamily, analogy
from orthosem.geometry import family as module
from orthosem.geometry.alpha import alpha_embeddings

rng = np.random.default_rng(0)
U, V, BASE = rng.normal(size=(5, 3)), rng.normal(size=(7, 3)), rng.uniform(1, 5, 7)
FAMILY = SoftmaxFamily(list("abcde"), U, V, BASE)
TABLE = BASE * np.exp(U @ V.T)
P = TABLE / TABLE.sum(axis=1, keepdims=True)


def test_conditionals_are_the_rows_of_the_joint_model(monkeypatch):
    monkeypatch.setattr(module, "_BLOCK", 14)
    assert_allclose(FAMILY.joint(), TABLE / TABLE.sum())
    assert_allclose(FAMILY.conditional("B"), P[1])
    assert_allclose(FAMILY.conditional(U), P)
    assert_allclose(FAMILY.reference("unigram"), TABLE.sum(axis=0) / TABLE.sum())
    given = SoftmaxFamily(list("abcde"), U, V, unigram=range(1, 8))
    assert_allclose(given.reference("unigram"), np.arange(1, 8) / 28)


def test_the_fisher_matrix_is_the_hessian_of_the_log_normaliser():
    def psi(theta):
        return logsumexp(V @ theta, b=BASE)

    steps = 1e-3 * np.eye(3)
    hessian = [
        [sum(s * t * psi(U[0] + s * x + t * y) for s in (1, -1) for t in (1, -1)) for x in steps]
        for y in steps
    ]
    assert_allclose(FAMILY.fisher(P[0]), np.array(hessian) / 4e-6, atol=1e-5)
    assert_allclose(FAMILY.fisher(), np.cov(V.T, bias=True))


def test_a_peaked_word_has_a_distribution_and_a_fisher_matrix():
    p = FAMILY.conditional(1e5 * U[0])
    assert sorted(p) == [0] * 6 + [1]
    assert_allclose(FAMILY.fisher(p), 0, atol=1e-25)


def test_the_rank_ignores_redundant_directions_but_not_small_ones():
    wide = np.column_stack([V * [1e-9, 1, 1e9], np.full(7, 0.1), V[:, 1] * 3])
    assert SoftmaxFamily(["w"], np.ones((1, 5)), wide).rank == 3


def test_a_tied_family_divides_cosines_by_the_temperature():
    emb = Embeddings(["a", "pad", "b"], [[2, 0], [0, 0], [0, 5]], encoder=lambda _: [[3, 4]])
    tied = SoftmaxFamily.tied(emb, temperature=0.5)
    assert tied.words == ["a", "b"]
    assert_allclose(tied.conditional("a"), np.array([np.e**2, 1]) / (np.e**2 + 1))
    assert_allclose(tied.vector("new"), [1.2, 1.6])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: SoftmaxFamily(list("abcde"), U, V[:, :2]), "V must"),
        (lambda: SoftmaxFamily(list("abcde"), U, V * np.nan), "V holds"),
        (lambda: SoftmaxFamily(list("abcde"), U * np.inf, V), "U holds"),
        (lambda: SoftmaxFamily(list("abcde"), U, V, [1, 2]), "base must hold"),
        (lambda: FAMILY.reference([0, 1, 1, 1, 1, 1, 1]), "positive"),
        (lambda: FAMILY.reference("flat"), "reference must be"),
        (lambda: FAMILY.conditional([1, 2]), "3 finite numbers"),
        (lambda: FAMILY.balanced(np.nan), "g must"),
        (lambda: FAMILY.balanced(weights=[1, 2]), "each of the 5 words"),
        (lambda: SoftmaxFamily(["a", "b"], U[[0, 0]], V).balanced(), "same distribution"),
        (lambda: alpha_embeddings(FAMILY, np.nan), "alpha must"),
        (lambda: alpha_embeddings(FAMILY, -1e5), "overflows"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize("alpha", [-6, -1, 0, 0.5, 1, 3])
def test_alpha_embeddings_follow_their_formula(alpha):
    r, power = np.arange(1, 8) / 28, (1 - alpha) / 2
    ell = ((P / r) ** power - 1) / power if power else np.log(P / r)
    fisher = np.cov(V.T, aweights=r, bias=True)
    expected = np.linalg.solve(fisher, ((r * ell) @ (V - r @ V)).T).T
    assert_allclose(alpha_embeddings(FAMILY, alpha, r), expected)


def test_the_two_limits_of_alpha():
    assert_allclose(alpha_embeddings(FAMILY, 1 - 1e-9, BASE), U, atol=1e-7)
    far, limit = (alpha_embeddings(FAMILY, alpha, BASE) for alpha in (-450, -np.inf))
    assert_allclose(far / far[:, :1], limit / limit[:, :1], rtol=1e-4)


@pytest.mark.parametrize("g", [-1, 0, 0.4, 1])
@pytest.mark.parametrize("shape", [(12, 9, 4), (4, 9, 6), (12, 3, 6)])
def test_balanced_vectors_factor_the_centred_log_probabilities(g, shape):
    rng, (n, N, d) = np.random.default_rng(1), shape
    U, V, words = rng.normal(size=(n, d)), rng.normal(size=(N, d)), list(map(str, range(n)))
    base, r, w = (rng.dirichlet(np.full(size, 5)) for size in (N, N, n))
    family = SoftmaxFamily(words, U, V, base)
    table = np.log(family.conditional(U))
    table -= w @ table
    table -= (table @ r)[:, None]
    P, S, _ = np.linalg.svd(np.sqrt(np.outer(w, r)) * table)
    rank = min(n - 1, N - 1, d)
    expected = P[:, :rank] * S[:rank] ** ((1 + g) / 2) / np.sqrt(w)[:, None]
    found = family.balanced(g, r, w).vectors
    assert_allclose(found * np.sign(found[0] * expected[0]), expected, atol=1e-9)

    left, right = np.linalg.qr(rng.normal(size=(2, d, d))).Q
    A, shift = left * np.logspace(-4, 4, d) @ right, rng.normal(size=d)
    moved = (U + shift) @ A, (V + 1) @ np.linalg.inv(A).T, base * np.exp(-V @ shift)
    assert_allclose(SoftmaxFamily(words, *moved).balanced(g, r, w).vectors, found, atol=1e-5)


@pytest.mark.parametrize("name", ["U", "V", "base"])
def test_what_analogies_have_prepared_cannot_go_stale(name):
    with pytest.raises(AttributeError, match=r"call SoftmaxFamily\(...\) again"):
        setattr(FAMILY, name, 2 * getattr(FAMILY, name))
    with pytest.raises(ValueError, match="read-only"):
        getattr(FAMILY, name)[0] = 1


def encode_as_b(texts):
    return U[[1] * len(texts)]


def test_counts_and_the_encoder_survive_balancing_tying_and_pickling():
    family = SoftmaxFamily(list("abcde"), U, V, BASE, counts=range(1, 6), encoder=encode_as_b)
    for model in family, SoftmaxFamily.tied(family.embeddings):
        size = len(pickle.dumps(model))
        before = [analogy(model, "a", "new", "c", rule) for rule in ("tempered", "mixture")]
        assert len(pickle.dumps(model)) == size
        copy = pickle.loads(pickle.dumps(model))
        assert copy.U is copy.embeddings.vectors and not copy.V.flags.writeable
        for rule, ranked in zip(("tempered", "mixture"), before, strict=True):
            assert dict(analogy(copy, "a", "new", "c", rule)) == pytest.approx(dict(ranked))
        balanced = pickle.loads(pickle.dumps(model.balanced()))
        assert_allclose(balanced["new"], balanced["b"])
        assert balanced.counts.tolist() == [1, 2, 3, 4, 5]


def test_at_the_default_temperature_a_word_is_root_n_times_as_likely_as_the_average():
    X = np.random.default_rng(0).normal(size=(100, 8)) + 3
    logs = np.log(SoftmaxFamily.tied(Embeddings(map(str, range(100)), X)).joint())
    assert np.exp(np.diag(logs).mean() - logs.mean()) == pytest.approx(10)
