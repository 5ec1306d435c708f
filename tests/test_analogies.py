"""Analogies, against the formulas word by word and against gensim."""

import json
import tracemalloc
from decimal import Decimal, localcontext

import numpy as np
import pytest
from gensim.models import KeyedVectors
from numpy.testing import assert_allclose

from orthosem import Embeddings, SoftmaxFamily, analogies, analogy
from orthosem.cli import options as cli
from orthosem.experiments.analogies import evaluate, google_questions
from orthosem.geometry import family as blocks
from orthosem.geometry import simplex
from orthosem.geometry.flat import with_mean
from orthosem.geometry.levi_civita import LeviCivita
from orthosem.geometry.offsets import Tempered
from orthosem.queries import geometries as module

rng = np.random.default_rng(0)
WORDS = [f"w{i}" for i in range(8)]
U, V = 0.4 * rng.normal(size=(8, 3)), rng.normal(size=(9, 3)) + 1
BASE, R = rng.uniform(1, 3, 9), rng.dirichlet(np.full(9, 5))
FAMILY = SoftmaxFamily(WORDS, U, V, BASE)
ABC = WORDS[:3]


def scores(model, geometry, **options):
    found = dict(analogy(model, *ABC, geometry, k=len(model.words), **options))
    assert list(found.values()) == sorted(found.values(), reverse=True)
    assert len(found) == len(model.words) - 3
    return np.array([found[word] for word in model.words[3:]])


def mismatches(g, points, r):
    a, b, c, *others = points
    arrow = g.transport(a, r, g.log(a, b))
    return np.array([g.norm(r, arrow - g.transport(c, r, g.log(c, d))) ** 2 for d in others])


def test_each_score_is_the_slides_formula(monkeypatch):
    monkeypatch.setattr(blocks, "_BLOCK", 27)
    P, fisher = FAMILY.conditional(U), np.cov(V.T, aweights=R, bias=True)
    offset, mean = (X[3:] - X[2] - X[1] + X[0] for X in (U, P @ V))
    origin = with_mean(FAMILY, R @ V, np.zeros(3))
    assert_allclose(FAMILY.conditional(origin) @ V, R @ V)
    expected = {
        "exponential": np.vecdot(offset @ fisher, offset),
        "mixture": np.vecdot(mean @ np.linalg.inv(fisher), mean),
        "sphere": mismatches(simplex.Sphere(), P, R),
        "levi-civita": mismatches(LeviCivita(FAMILY), U, origin),
    }
    for geometry, mismatch in expected.items():
        assert_allclose(scores(FAMILY, geometry, reference=R), -mismatch, rtol=1e-5)
    assert_allclose(scores(FAMILY, "euclidean"), -np.vecdot(offset, offset))


def test_on_the_full_simplex_the_family_has_the_simplex_geometries():
    full = SoftmaxFamily(WORDS, U, V[:4], BASE[:4])
    P, r = full.conditional(U), np.full(4, 0.25)
    kinds = {"exponential": simplex.Exponential, "mixture": simplex.Mixture}
    for name, kind in {**kinds, "levi-civita": simplex.Sphere}.items():
        assert_allclose(scores(full, name), -mismatches(kind(), P, r), rtol=1e-5)


@pytest.mark.parametrize("geometry", module.GEOMETRIES)
def test_the_default_and_the_slides_geometries_are_invariant(geometry):
    A = np.random.default_rng(1).normal(size=(3, 3)) * [[1e3], [1], [1e-3]]
    moved = SoftmaxFamily(WORDS, U @ A.T, V @ np.linalg.inv(A), BASE)
    same = np.allclose(scores(moved, geometry), scores(FAMILY, geometry), rtol=1e-5)
    assert same == (geometry in ("tempered", *module.ON_DISTRIBUTIONS))


@pytest.mark.parametrize("geometry", module.GEOMETRIES)
def test_batches_give_the_single_answers(geometry, monkeypatch):
    triples = [ABC, ["w3", "w3", "w5"], ["W7", "w1", "w2"]]
    single = [analogy(FAMILY, *triple, geometry, 1)[0][0] for triple in triples]
    monkeypatch.setattr(module, "TABLE", 170)
    assert analogies(FAMILY, triples, geometry) == single
    assert analogies(FAMILY, [], geometry) == []


def test_a_shortlist_holds_the_spheres_best():
    listed = analogy(FAMILY, *ABC, "levi-civita", k=2, shortlist=1)
    assert dict(listed).keys() == dict(analogy(FAMILY, *ABC, "sphere", k=2)).keys()


@pytest.mark.parametrize("scale", [0, 1e-6, 30, 1e5])
def test_equal_and_peaked_words_have_finite_scores(scale):
    family = SoftmaxFamily(WORDS, scale * U, V)
    for geometry in "euclidean", "exponential", "mixture":
        assert np.isfinite(scores(family, geometry)).all()
    expected = mismatches(simplex.Sphere(), family.conditional(family.U), np.full(9, 1 / 9))
    assert_allclose(scores(family, "sphere"), -expected, atol=1e-9)


def test_single_precision_keeps_the_scores_of_peaked_words(monkeypatch):
    emb = Embeddings(WORDS, U.astype(np.float32))
    exact = SoftmaxFamily.tied(emb, 0.02)
    monkeypatch.setattr(blocks, "_BLOCK", 8)
    single = SoftmaxFamily.tied(emb, 0.02)
    assert (exact.V.dtype, single.V.dtype) == (np.float64, np.float32)
    for geometry in "exponential", "mixture", "sphere":
        assert_allclose(scores(single, geometry), scores(exact, geometry), rtol=1e-3)


def test_the_tempered_rule_follows_its_formula():
    rng = np.random.default_rng(2)
    X, counts = rng.normal(size=(3000, 6)) * np.arange(1, 7) + 2, rng.integers(1, 999, 3000)
    emb = Embeddings([f"w{i}" for i in range(3000)], X, counts=counts)
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    values, axes = np.linalg.eigh(np.cov(X.T, bias=True))
    X -= X.sum(axis=0) / (3000 + 1000 * values.sum())
    X = X @ axes * (values + values.mean() / 4) ** -0.25
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    hubs = np.sqrt((((X @ X.T) ** 2).sum(axis=1) + 1000 / 6) / 4000)
    a, b, c = X[:3] @ X.T
    T, gap = hubs.mean(), np.log(counts * counts[0] / (counts[1] * counts[2]))
    ell_b, ell_c = (T * (np.exp((x - 0.5) / T) ** -0.5 - 1) / -0.5 for x in (b, c))
    expected = ell_c + 0.7 * ell_b - 0.4 * a - 3 * hubs - 0.05 * (gap - 1) ** 2
    rule = Tempered(power=0.5, alpha=2, weight_b=0.7, weight_a=0.4, hubness=3, frequency=0.05)
    assert_allclose(scores(emb, rule), expected[3:], atol=1e-4)


def test_the_default_on_a_family_is_the_tempered_rule_on_its_balanced_vectors():
    assert_allclose(scores(FAMILY, "tempered"), scores(FAMILY.balanced(), "tempered"), atol=1e-5)


def exact_keys(X, triple, geometry):
    """Each word's key by the rule's definition, in 80 digits."""
    with localcontext(prec=80):
        X = np.vectorize(Decimal)(X.astype(float))
        if geometry != "euclidean":
            X = X / np.sqrt((X**2).sum(axis=1))[:, None]
        a, b, c = X[triple]
        if geometry == "3cosmul":
            return (1 + X @ b) * (1 + X @ c) / (1 + X @ a + Decimal("2e-6"))
        return X @ (b - a + c) if geometry == "3cosadd" else -((X - b + a - c) ** 2).sum(axis=1)


CLOUD = np.random.default_rng(3).normal(size=(60, 5))
AWKWARD = {
    "an outlier": (CLOUD * [[1e6], *[[1]] * 59]).astype(np.float32),
    "a far outlier": CLOUD * [*[[1]] * 59, [1e100]],
    "tiny": (CLOUD * 1e-30).astype(np.float32),
    "huge": (CLOUD * 1e30).astype(np.float32),
    "tiny doubles": CLOUD * 1e-200,
    "huge doubles": CLOUD * 1e200,
    "nearly parallel": (CLOUD * 1e-4 + 1).astype(np.float32),
    "nearly parallel doubles": CLOUD * 1e-9 + 1,
    "two tight clusters": CLOUD * 1e-5 + np.arange(60)[:, None] % 2 * [3, 0, 0, 0, 0] + 1,
}


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("geometry", ["euclidean", "3cosadd", "3cosmul"])
def test_awkward_vectors_get_the_exact_answers(kind, geometry):
    emb, expected = Embeddings(map(str, range(60)), AWKWARD[kind]), []
    triples = [[0, 1, 2], *np.random.default_rng(4).integers(1, 59, (9, 3)).tolist()]
    for triple in triples:
        keys = exact_keys(emb.vectors, triple, geometry)
        order = [str(row) for row in np.argsort(keys)[::-1] if row not in triple]
        assert list(dict(analogy(emb, *map(str, triple), geometry, k=3))) == order[:3]
        expected.append(order[0])
    assert analogies(emb, np.array(triples, str), geometry) == expected


@pytest.mark.parametrize("geometry", module.GEOMETRIES)
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-30, 0), (1e-3, 1)])
def test_a_planted_analogy_is_found_in_vectors_of_any_scale(geometry, scale, offset):
    X = np.random.default_rng(5).normal(size=(200, 24))
    X[1], X[77] = X[0] + X[1] / 2, X[2] + X[1] / 2
    emb = Embeddings([f"w{i}" for i in range(200)], (scale * X + offset).astype(np.float32))
    options = {"shortlist": 2} if geometry == "levi-civita" else {}
    (first, high), (_, low) = analogy(emb, *ABC, geometry, k=2, **options)
    assert first == "w77" and high > low


def test_the_sphere_tells_peaked_words_apart():
    X = np.random.default_rng(5).normal(size=(50, 300))
    X[33] = X[1] - X[0] + X[2]
    cold = SoftmaxFamily.tied(Embeddings([f"w{i}" for i in range(50)], X), 0.006)
    assert analogy(cold, *ABC, "sphere")[0][0] == "w33"


@pytest.mark.parametrize("reference", ["uniform", "unigram"])
def test_embeddings_stand_for_their_tied_family(reference):
    emb = Embeddings(["pad", *WORDS], [[np.nan, 0, 0], *U])
    for geometry in module.ON_DISTRIBUTIONS[:3]:
        expected = dict(analogy(SoftmaxFamily.tied(emb), *ABC, geometry, reference=reference))
        assert dict(analogy(emb, *ABC, geometry, reference=reference)) == pytest.approx(expected)


@pytest.mark.parametrize("geometry", module.GEOMETRIES[:-1])
@pytest.mark.parametrize("model", [FAMILY, FAMILY.embeddings])
def test_a_vector_may_stand_for_a_word(model, geometry):
    named = analogy(model, *ABC, geometry)
    assert analogy(model, U[0], list(U[1]), "w2", geometry) == named
    near = dict(analogy(model, U[0] + 1e-9, "w1", "w2", geometry, k=9))
    assert near.keys() - dict(named).keys() == {"w0"}
    assert [near[word] for word, _ in named] == pytest.approx([x for _, x in named], abs=1e-5)
    assert analogies(model, [U[:3], ("w0", U[1], "w2")], geometry) == [named[0][0]] * 2


def test_answers_are_a_list_with_a_table_and_a_plot():
    from matplotlib.figure import Figure

    found = analogies(FAMILY, [ABC, ABC, (U[0] + 1, "w1", "w2")])
    assert found.to_frame().to_numpy().tolist()[1:] == [
        [*ABC, found[1]],
        ["(vector)", "w1", "w2", found[2]],
    ]
    bars = found.plot(Figure().subplots()).patches
    assert bars[0].get_width() == pytest.approx(found.count(found[0]) / 3)
    assert analogies(FAMILY, []).to_frame().shape == (0, 4)


@pytest.mark.parametrize("geometry", ["tempered", "euclidean", "exponential"])
@pytest.mark.parametrize(("shape", "copies"), [((120_000, 128), 2), ((20, 8192), 30)])
def test_memory_follows_the_size_of_the_matrix(geometry, shape, copies):
    X = np.random.default_rng(0).random(shape, np.float32)
    emb = Embeddings([f"w{i}" for i in range(len(X))], X)
    analogy(FAMILY, *ABC, geometry)  # so that no import is measured
    tracemalloc.start()
    analogy(emb, *ABC, geometry)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < copies * X.nbytes


def test_the_sphere_and_the_mixture_keep_their_work(monkeypatch):
    monkeypatch.setattr(
        module, "TABLE", 8 * 8 * 6
    )  # room for six words' cosines, not for all roots
    passes, every_softmax = [], module._every_softmax
    monkeypatch.setattr(module, "_every_softmax", lambda *x: passes.append(x) or every_softmax(*x))
    family = SoftmaxFamily(WORDS, U, V, BASE)
    for geometry in "sphere", "mixture":
        for triple in ABC, ABC[::-1], ABC:
            found = analogy(family, *triple, geometry)
    assert len(passes) == 2 and found == analogy(FAMILY, *ABC, "mixture")
    expected = mismatches(simplex.Sphere(), FAMILY.conditional(U), np.full(9, 1 / 9))
    assert_allclose(scores(family, "sphere"), -expected)


@pytest.mark.parametrize("geometry", ["sphere", "mixture"])
def test_too_many_softmaxes_are_refused(geometry):
    X = np.random.default_rng(0).normal(size=(180_000, 2))
    with pytest.raises(ValueError, match="past the limit"):
        analogy(SoftmaxFamily([f"w{i}" for i in range(len(X))], X, X), *ABC, geometry)


@pytest.mark.filterwarnings("ignore:Call to deprecated")
def test_the_cosine_rules_score_as_gensim_does():
    vectors = KeyedVectors(3)
    vectors.add_vectors(WORDS, U)
    peers = {"3cosadd": vectors.most_similar, "3cosmul": vectors.most_similar_cosmul}
    for geometry, peer in peers.items():
        expected = dict(peer(positive=["w1", "w2"], negative=["w0"]))
        assert dict(analogy(FAMILY, *ABC, geometry)) == pytest.approx(expected, abs=1e-5)


def test_an_evaluation_is_gensims_on_a_cased_vocabulary(brown, tmp_path):
    words = [*brown.words[:1500], *(w.title() for w in brown.words[:1500] if w.islower())]
    vectors = KeyedVectors(512)
    noise = 0.005 * np.random.default_rng(0).normal(size=(len(words), 512))
    vectors.add_vectors(words, brown.lookup(words) + noise)
    questions = {name: some[::3] for name, some in google_questions().items()}
    lines = (f": {s}\n" + "".join(" ".join(q) + "\n" for q in qs) for s, qs in questions.items())
    (tmp_path / "q.txt").write_text("".join(lines))
    *sections, total = vectors.evaluate_word_analogies(tmp_path / "q.txt")[1]
    found = evaluate(Embeddings(words, vectors.vectors), questions, "3cosadd")
    right = found.answers[found.answers["correct"]][list("abcd")].map(str.upper)
    assert list(map(tuple, right.to_numpy())) == total["correct"] != []
    sizes = [len(section["correct"]) + len(section["incorrect"]) for section in sections]
    assert [len(found.only([name]).answers) for name in questions] == sizes


@pytest.mark.parametrize("geometry", module.GEOMETRIES[:-1])
def test_rows_without_a_direction_never_answer(geometry):
    emb = Embeddings([*WORDS, "pad", "bad"], [*U, [0, 0, 0], [np.nan, 1, 1]])
    found = dict(analogy(emb, *ABC, geometry, k=99))
    assert set(found) == set(WORDS[3:]) and np.isfinite(list(found.values())).all()
    with pytest.raises(ValueError, match="'pad'"):
        analogy(emb, "pad", "w1", "w2", geometry)


@pytest.mark.parametrize("geometry", module.GEOMETRIES[:-1])
def test_a_new_word_goes_to_the_encoder(geometry):
    emb = Embeddings(WORDS, U, encoder=lambda _: U[:1], counts=np.ones(8))
    found = dict(analogy(emb, "new", "w1", "w2", geometry, k=9))
    assert_allclose([found[word] for word in WORDS[3:]], scores(emb, geometry), atol=1e-5)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: analogy(FAMILY, "w11", "w1", "w2"), "did you mean 'w1'"),
        (lambda: analogy(FAMILY, *ABC, "cosine"), "geometry must be"),
        (lambda: analogy(FAMILY, *ABC, k=0), "k must be"),
        (lambda: analogy(U, *ABC), "model must be"),
        (lambda: analogy(FAMILY, *ABC, reference="unigram"), "takes no reference"),
        (lambda: analogy(FAMILY, *ABC, "sphere", shortlist=3), "only levi-civita"),
        (lambda: analogy(Embeddings(ABC, U[:3]), *ABC), "no word to answer"),
        (lambda: analogies(FAMILY, ["abc"]), "must be 3 words"),
        (lambda: analogy(FAMILY, [1, 2], "w1", "w2"), "3 finite numbers"),
        (lambda: analogy(FAMILY, 7, "w1", "w2"), "must be text"),
        (lambda: analogy(FAMILY.embeddings, [0, 0, 0], "w1", "w2"), "no direction"),
        (lambda: Tempered(alpha=np.nan), "alpha must"),
    ],
)
def test_bad_input_is_named(ask, message):
    with pytest.raises(ValueError, match=message):
        ask()


def test_levi_civita_refuses_a_family_that_is_too_large():
    large = SoftmaxFamily(WORDS, np.ones((8, 1001)), np.eye(1001))
    with pytest.raises(ValueError, match="at most 1,000,000,000"):
        analogy(large, *ABC, "levi-civita")


def test_the_command(command, tmp_path):
    assert tuple(cli.GEOMETRIES.split()) == module.GEOMETRIES
    status, out, _ = command("analogy", "man", "king", "woman", "-k", 2)
    assert (status, out.split()[0], len(out.splitlines())) == (0, "queen", 2)
    for name, matrix in ("u.txt", U), ("v.txt", V[:8]):
        rows = zip(WORDS, matrix, strict=True)
        (tmp_path / name).write_text("".join(f"{w} {x} {y} {z}\n" for w, (x, y, z) in rows))
    files = "--vectors", tmp_path / "u.txt", "--contexts", tmp_path / "v.txt"
    _, out, _ = command(
        "analogy", *ABC, *files, "--geometry", "mixture", "--reference", "unigram", "--json"
    )
    expected = dict(analogy(SoftmaxFamily(WORDS, U, V[:8]), *ABC, "mixture", reference="unigram"))
    assert {x["word"]: x["score"] for x in json.loads(out)} == pytest.approx(expected, rel=1e-4)
    status, _, errors = command("analogy", "w11", "w1", "w2", *files)
    assert status == 2 and "did you mean" in errors
