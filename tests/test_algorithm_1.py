import numpy as np
import oracles
import pytest
from baselines import careful_boundary
from hypothesis import given
from hypothesis import strategies as st

from orthosem import Embeddings, markov_boundaries, markov_boundary
from orthosem.orthogonality.subsets import subsets
from orthosem.queries.targets import vocabulary


def check_against_enumeration(emb, found):
    expected = [oracles.score(emb, found, words) for words in oracles.subsets(found.candidates)]
    assert found.scores == pytest.approx(expected, abs=2e-5, nan_ok=True)
    assert found.score == pytest.approx(oracles.score(emb, found, found.words), abs=2e-5)
    assert abs(found.score) == pytest.approx(np.nanmin(np.abs(expected)), abs=2e-5)


@given(st.integers(0, 10**6), st.integers(8, 700), st.integers(2, 40), st.integers(1, 6))
def test_every_subset_matches_float64_enumeration(seed, n, d, k):
    emb = Embeddings(*oracles.cloud(n, d, seed, np.float32 if seed % 2 else float))
    check_against_enumeration(emb, markov_boundary(emb, "w1", k, seed=seed))


@pytest.mark.parametrize("noise", [0, 1e-8, 1e-3, 1e-2, 1e-1])
def test_dependent_and_nearly_dependent_candidates(noise):
    words, vectors = oracles.cloud(300, 30)
    rng = np.random.default_rng(1)
    vectors[1:3] = vectors[0] + rng.standard_normal((2, 30))
    vectors[3:6] = vectors[1], vectors[1] + vectors[2], -2 * vectors[2]
    vectors[3:6] += noise * rng.standard_normal((3, 30))
    emb = Embeddings(words, vectors)
    found = markov_boundary(emb, "w0", 6)
    assert {"w1", "w2", "w3", "w4"} <= set(found.candidates)
    check_against_enumeration(emb, found)
    assert noise > 1e-8 or not {"w1", "w3"} <= set(found.words)


def test_a_copy_of_the_target_is_never_its_boundary():
    words, vectors = oracles.cloud(50, 20)
    vectors[1] = 3 * vectors[0]
    emb = Embeddings(words, vectors)
    found = markov_boundary(emb, "w0", 4)
    assert found.candidates[0] == "w1" and "w1" not in found.words
    check_against_enumeration(emb, found)


def test_excluded_and_directionless_words_take_no_part():
    words, vectors = oracles.cloud(50, 20)
    extra = np.array([vectors[0] + 1, np.zeros(20), np.full(20, np.nan)])
    plain = Embeddings(["oak", *words[1:]], vectors)
    padded = Embeddings([*plain.words, "oaks", "pad", "bad"], np.vstack([vectors, extra]))
    found, expected = (markov_boundary(emb, "oak", d_r=0) for emb in (padded, plain))
    assert found.excluded == ["oak", "oaks"]
    assert found.scores == pytest.approx(expected.scores, abs=1e-6)


@pytest.mark.parametrize("target", ["eggplant", "the", "1859", "$2"])
def test_real_words_match_float64_enumeration(brown, target):
    """All 1,024 subsets, in the eleven dimensions that the target and its candidates span."""
    found = markov_boundary(brown, target)
    frame = brown.lookup([target, *found.candidates])
    axes = np.linalg.qr(frame.T).Q
    tests = brown.vectors[~np.isin(brown.words, found.excluded)].astype(float)
    inside, frame = axes.T @ tests.T, frame @ axes
    squares, expected = np.vecdot(tests, tests), []
    for rows in oracles.subsets(range(1, 11)):
        q, r = np.linalg.qr(frame[[*rows, 0]].T)
        along = q.T @ inside
        left = squares - np.einsum("ij,ij->j", along[:-1], along[:-1])
        terms = along[-1][left > 1e-10] / np.sqrt(left[left > 1e-10])
        expected.append(np.sign(r[-1, -1]) * terms.mean())
    assert found.scores == pytest.approx(expected, abs=2e-5)
    assert abs(found.score) == pytest.approx(np.abs(expected).min(), abs=2e-5)


def test_the_benchmarks_baseline_solves_the_same_problem(brown):
    rows, score = careful_boundary(brown.unit, brown.index("harbor"))
    found = markov_boundary(brown, "harbor", exclude="self")
    assert {brown.words[row] for row in rows} == set(found.words)
    assert score == pytest.approx(found.score, abs=1e-4)


def test_an_answer_depends_on_the_seed_and_not_on_the_batch(brown):
    drawn = np.random.default_rng([0, 0]).choice(len(brown), 50, replace=False)
    asked = ["eggplant", "zebra", "1859", brown.words[drawn[0]]]
    crowd = brown.words[7000:7290]
    together = markov_boundaries(brown, [*asked[:2], *crowd, *asked[2:]])
    assert [b.target for b in together[2:-2]] == crowd
    assert together[:2] + together[-2:] == [markov_boundary(brown, word) for word in asked]
    other = markov_boundaries(brown, crowd[:10], seed=1)
    assert [b.candidates for b in other] != [b.candidates for b in together[2:12]]


def test_sixteen_candidates_work():
    emb = Embeddings(*oracles.cloud(200, 40))
    found = markov_boundary(emb, "w0", 16)
    every = oracles.subsets(found.candidates)
    for mask in [*np.random.default_rng(0).integers(2**16, size=30), 2**16 - 1]:
        assert found.scores[mask] == pytest.approx(oracles.score(emb, found, every[mask]), abs=2e-5)


@pytest.mark.parametrize(("n", "d"), [(40, 512), (500, 25), (3, 2), (2, 1)])
def test_defaults_scale_down(n, d):
    emb = Embeddings(*oracles.cloud(n, d))
    found = markov_boundary(emb, "w0")
    assert len(found.candidates) == min(10, n - 1)
    assert found.score == pytest.approx(oracles.score(emb, found, found.words), abs=2e-5)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"k": 17}, "k must be a whole number from 1 to 16"),
        ({"k": 12}, "only 11 words"),
        ({"d_r": 50}, "d_r must be .* 12 words in 25 dimensions"),
        ({"n_r": 0}, "n_r"),
        ({"seed": -1}, "seed"),
        ({"exclude": "none"}, "exclude"),
    ],
)
def test_impossible_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        markov_boundary(Embeddings(*oracles.cloud(12, 25)), "w0", **settings)


def test_no_targets_give_no_boundaries(brown):
    assert markov_boundaries(brown, []) == []


def test_a_notebook_shows_markup_as_text():
    emb = Embeddings(["<i>", "<b>", "c"], [[2, 1, 0], [1, 0, 0], [2, 0, 1]])
    for shown in markov_boundary(emb, "<i>"), markov_boundaries(emb, ["<i>"]):
        assert "&lt;i&gt;" in shown._repr_html_() and "<b>" not in shown._repr_html_()


def test_the_bound_rules_out_no_better_subset(brown):
    for found in markov_boundaries(brown, brown.words[100::2500]):
        assert abs(found.score) == pytest.approx(np.nanmin(abs(found.scores)), abs=2e-7)


@given(st.integers(0, 10**6), st.integers(5, 60), st.sampled_from([1, 2, 900]), st.floats(0, 3))
def test_every_subset_is_within_the_bound(seed, d, others, lean):
    """With a single other word nothing cancels, and the bound is nearly attained."""
    vectors = np.random.default_rng(seed).standard_normal((4 + others, d)) + lean
    emb = Embeddings([f"w{i}" for i in range(len(vectors))], vectors)
    [search] = subsets(vocabulary(emb), vectors[:1], [np.arange(1, 4)], [[0]])
    cosines = [
        oracles.cosines(vectors[1:], vectors[0], vectors[M]) for M in oracles.subsets([1, 2, 3])
    ]
    rough, error = search.estimates()
    assert (abs(rough - abs(np.nanmean(cosines, axis=1))) <= error).all()


def test_noise_whose_subsets_nearly_tie_matches_enumeration():
    vectors = np.random.default_rng(0).standard_normal((2500, 60))
    emb = Embeddings([f"w{i}" for i in range(2500)], vectors)
    check_against_enumeration(emb, markov_boundary(emb, "w0", 7))


def test_the_default_subspaces_fit_vectors_of_low_rank():
    words, vectors = oracles.cloud(400, 20)
    emb = Embeddings(words, vectors @ np.random.default_rng(0).standard_normal((20, 300)))
    assert markov_boundary(emb, "w0", 4) == markov_boundary(emb, "w0", 4, d_r=10)
