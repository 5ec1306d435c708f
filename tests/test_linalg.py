import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import fractional_matrix_power

from orthosem.linalg import Mapped, Whitening, best, blocks, normalise, products, spectrum

SHAPES = st.integers(0, 10**6), st.integers(2, 30), st.integers(1, 30)


@given(st.lists(st.sampled_from([-np.inf, -1, 0, 2.5, 7]), min_size=1), st.integers(0, 9))
def test_the_best_are_those_of_a_stable_sort(scores, k):
    ranked = sorted(range(len(scores)), key=lambda i: -scores[i])
    assert best(np.array(scores), k).tolist() == [i for i in ranked if scores[i] > -np.inf][:k]


@pytest.mark.parametrize("scale", [1e-300, 1e-170, 1, 1e170, 1e300])
def test_a_direction_does_not_depend_on_the_scale(scale):
    rows = np.array([[3, -4], [0, 0], [np.inf, 1], [np.nan, 1]]) * scale
    assert np.allclose(normalise(rows), [[0.6, -0.8], [0, 0], [0, 0], [0, 0]])
    assert np.allclose(normalise(rows[0]), [0.6, -0.8])


def test_blocks_cover_every_row_once():
    assert [list(range(7))[b] for b in blocks(7, 10, 30)] == [[0, 1, 2], [3, 4, 5], [6]]


def test_a_mapped_matrix_may_be_overwritten_by_its_images():
    vectors = np.arange(3000.0).reshape(-1, 2)
    expected = vectors[:, ::-1].copy()
    assert Mapped(vectors, lambda x: x[:, ::-1] + 0).array(float, out=vectors) is vectors
    assert np.array_equal(vectors, expected)


@given(st.lists(st.integers(0, 8), max_size=6))
def test_shared_products_are_the_single_ones(heights):
    rng = np.random.default_rng(0)
    vectors, frames = rng.standard_normal((5, 3)), [rng.standard_normal((h, 3)) for h in heights]
    for frame, product in zip(frames, products(frames, vectors), strict=True):
        assert product.shape == (len(frame), 5) and np.allclose(product, frame @ vectors.T)


@given(*SHAPES)
def test_the_spectrum_is_that_of_the_weighted_covariance(seed, n, d):
    rng = np.random.default_rng(seed)
    vectors, weights = rng.standard_normal((n, d)) + 5, rng.uniform(0.5, 2, n)
    expected = np.cov(vectors.T, aweights=weights, bias=True)
    mean, variances, axes = spectrum(np.vstack([vectors, [np.nan] * d]), np.append(weights, 0))
    assert np.allclose(mean, np.average(vectors, 0, weights)) and len(axes) == min(n - 1, d)
    assert np.allclose(axes.T * variances @ axes, expected)
    assert np.allclose(axes @ axes.T, np.eye(len(axes)), atol=1e-6)


@given(*SHAPES, st.floats(-2, 2))
def test_whitening_is_a_power_of_the_ridged_moment(seed, n, d, power):
    vectors, others = np.split(np.random.default_rng(seed).standard_normal((n + 3, d)), [n])
    root = fractional_matrix_power(vectors.T @ vectors / n + 0.3 * np.eye(d), -power / 2).real
    whitening = Whitening(spectrum(vectors, centred=False), power, ridge=0.3)
    assert np.allclose(whitening(others), others @ root)


def test_rounding_error_is_no_direction():
    rng = np.random.default_rng(0)
    flat = (rng.standard_normal((500, 5)) @ rng.standard_normal((5, 40))).astype(np.float32)
    assert len(spectrum(flat).variances) == 5 and not len(spectrum(flat[[0] * 50]).variances)
