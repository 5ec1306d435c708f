import json
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from orthosem import Embeddings, Explanation, Recipe, explain, explanations
from orthosem.orthogonality.neighbourhood import support
from orthosem.queries.dictionary import answering, dictionary
from orthosem.queries.targets import spellings

PLAIN = Recipe(whitening=0, pooled=False, support=0, frequency=0, spelling=0)


def noise(words, d, seed=0, **known):
    return Embeddings(words, np.random.default_rng(seed).standard_normal((len(words), d)), **known)


def numbered(n):
    return [f"w{i}" for i in range(n)]


@pytest.mark.parametrize(
    ("target", "wanted"),
    [
        ("zebra", {"stripes", "horse"}),
        ("banana", {"yellow"}),
        ("crow", {"birds", "black"}),
        ("rifle", {"gun", "weapons"}),
        ("ambulance", {"vehicles"}),
        ("willow", {"trees"}),
    ],
)
def test_clip_knows_what_things_are(brown, target, wanted):
    assert wanted <= set(explain(brown, target).words)


def test_answers_are_distinct_ordinary_words_with_positive_weights(brown):
    variants = spellings(brown).variants
    for found in explanations(brown, brown.words[::800]):
        rows = [brown.index(word) for word in found.words]
        assert len(rows) == 5
        assert all(word.isalpha() for word in found.words)
        assert {brown.tags[row] for row in rows} <= {"NOUN", "ADJ", "VERB"}
        assert not set(rows) & set(variants(found.target))
        assert not any(a in variants(brown.words[b]) for a, b in combinations(rows, 2))
        assert min(found.weights) > 0


def test_the_dictionary_leaves_out_grammar_and_counts_a_family_once(brown):
    words = dictionary(brown).words
    assert len(words) == 8000
    assert {"time", "animal", "purple"} <= set(words)
    assert not {"the", "was", "would", "animals", ",", "1960", "mr."} & set(words)
    assert "withes" not in words  # it would be common if it inherited the count of "with"


def test_a_batch_gives_exactly_the_single_answers(brown):
    targets = [*brown.words[::190], brown["oak"] + brown["elm"]]
    assert explanations(brown, targets)[::-17] == [explain(brown, word) for word in targets[::-17]]
    assert explanations(brown, []) == []


def test_more_words_keep_the_earlier_ones_and_explain_more(brown):
    found = [explain(brown, "king", k) for k in (1, 5, 30, 100)]
    for short, long in combinations(found, 2):
        assert long.words[: len(short.words)] == short.words
        assert long.unexplained < short.unexplained
    assert len(found[-1].words) == 100


@given(st.integers(0, 999), st.integers(2, 60), st.integers(1, 30), st.integers(1, 8))
def test_weights_are_the_least_squares_fit(seed, n, d, k):
    emb = noise(numbered(n), d, seed)
    found = explain(emb, "w0", k)
    white = dictionary(emb).whitening(emb.lookup(["w0", *found.words]))
    target, *atoms = white / np.linalg.norm(white, axis=1, keepdims=True)
    left = target - np.array(found.weights) @ atoms
    assert 1 <= len(found.words) <= k
    assert np.allclose(atoms @ left, 0, atol=1e-3)
    assert found.unexplained == pytest.approx(left @ left, abs=1e-4)


@pytest.mark.parametrize("d", [25, 300])
def test_a_planted_pair_is_found_among_200_words_whatever_the_lengths(d):
    rng = np.random.default_rng(d)
    vectors = rng.standard_normal((200, d))
    vectors[0] = vectors[7] + vectors[9]
    vectors[1], vectors[2] = 0, np.nan
    found = explain(Embeddings(numbered(200), vectors * rng.uniform(0.1, 9, (200, 1))), "w0", 2)
    assert set(found.words) == {"w7", "w9"}
    assert found.unexplained < 1e-6


@pytest.mark.parametrize(
    "words",
    [
        ["собака", "кошка", "дом", "стол", "река", "лес", "хлеб"],
        ["犬", "猫", "家", "山", "川", "森", "火"],
        ["कुत्ता", "बिल्ली", "घर", "नदी", "रोटी", "पानी", "किताब"],
        ["ice cream", "hot dog", "route 9", "a_b", "<b>", "=1+1", "$x$"],
    ],
)
def test_any_vocabulary_can_answer(words):
    assert sorted(explain(noise(words, 25), words[0], 9).words) == sorted(words[1:])


@pytest.mark.parametrize("counts", [[0] * 40, [np.nan, -1, np.inf, 3] * 10, [1e-7, 1e-3] * 20])
def test_odd_counts_and_foreign_tags_do_no_harm(counts):
    found = explain(noise(numbered(40), 25, counts=counts, tags=["NN"] * 40), "w0")
    assert len(found.words) == 5
    assert np.isfinite(found.weights).all()


def test_the_unit_of_the_counts_does_not_matter():
    counts = np.random.default_rng(0).integers(2, 999, 200)
    a, b = (noise(numbered(200), 25, counts=counts * scale) for scale in (1e-6, 1e6))
    assert [x.words for x in explanations(a, a.words)] == [
        x.words for x in explanations(b, b.words)
    ]


def test_a_word_with_nothing_to_explain_it_stays_unexplained():
    found = explain(Embeddings(["oak", "oaks", "pad"], [[1, 0], [1, 1], [0, 0]]), "oak")
    assert (found.words, found.weights, found.unexplained) == ([], [], pytest.approx(1))


def test_exclude_says_whether_a_variant_may_answer():
    vectors = [[1, 0.1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
    emb = Embeddings(["colour", "color", "paint", "stone"], vectors)
    assert explain(emb, "colour", 1).words == ["paint"]
    assert explain(emb, "colour", 1, "self").words == ["color"]


def test_no_root_variant_or_vector_is_said_twice():
    words = ["table", "wood", "wooden", "foot", "feet", "leg", "limb", "tablecloth"]
    vectors = np.eye(8)
    vectors[0], vectors[6] = [9, 8, 7, 6, 5, 4, 0, 9], vectors[5]
    assert explain(Embeddings(words, vectors), "table", 9, recipe=PLAIN).words == [
        "wood",
        "foot",
        "leg",
    ]


def test_commonness_breaks_a_near_tie():
    emb = Embeddings(["cod", "rare", "usual"], [[1, 0.99], [1, 0], [0, 1]], counts=[5, 1, 99])
    assert explain(emb, "cod", 1, recipe=PLAIN).words == ["rare"]
    assert explain(emb, "cod", 1, recipe=replace(PLAIN, frequency=0.1)).words == ["usual"]


def test_support_counts_the_votes_of_others():
    vectors = np.array([[0.8, 0.6, 0], [0.8, -0.6, 0], [1, 0, 0], [0, 0, 1]])
    assert support(vectors, np.array([3, 1]), 0.3, 0.8) == pytest.approx([0, 0, 1, 0])
    assert support(vectors, np.array([3, 1, 4]), 0.3, 0.8) == pytest.approx([0.5, 0.5, 0.5, 0])
    assert support(vectors, np.zeros(0), 0.3, 0.8).tolist() == [0] * 4


@pytest.mark.parametrize(("n", "d", "removed"), [(400, 20, 6), (40, 100, 3)])
def test_the_whitening_has_the_ridge_that_removes_what_was_asked(n, d, removed):
    emb = Embeddings(numbered(n), noise(numbered(n), d).vectors + 1)
    root = dictionary(emb, Recipe(whitening=0.3)).whitening(np.eye(d))
    moment = emb.unit.T @ emb.unit / n
    ridge = np.linalg.inv(root @ root) - moment
    assert np.allclose(ridge, ridge[0, 0] * np.eye(d), atol=1e-6)
    assert np.trace(moment @ root @ root) == pytest.approx(removed, rel=1e-3)


def test_few_words_in_many_dimensions_need_no_square_matrix():
    vectors = np.random.default_rng(0).standard_normal((20, 32_768))
    vectors[0] = vectors[3] + vectors[5]
    assert set(explain(Embeddings(numbered(20), vectors), "w0", 2).words) == {"w3", "w5"}


def test_a_category_wins_by_the_support_of_its_members():
    axes = np.eye(400)
    vectors = axes.copy()
    vectors[3:12] += 0.8 * axes[2]
    vectors[0] = 0.55 * axes[1] + 0.5 * axes[2]
    emb = Embeddings(numbered(400), vectors)
    assert explain(emb, "w0", 1, recipe=PLAIN).words == ["w1"]
    assert explain(emb, "w0", 1, recipe=replace(PLAIN, support=0.06)).words == ["w2"]


def test_what_is_given_is_neither_said_nor_explained():
    vectors = [[3, 1, 0.1], [1, 0, 0], [1, 0, 0.1], [1, 0, 0.5], [0.2, 1, 0]]
    emb = Embeddings(["zebra", "horse", "horses", "pony", "striped"], vectors)
    assert explain(emb, "zebra", 1, recipe=PLAIN).words == ["horse"]
    for condition in "horse", ["horses"], [2, 0, 0]:
        found = explain(emb, "zebra", 1, recipe=PLAIN, given=condition)
        assert found.words == ["striped"]
    assert [*found.weights, found.unexplained] == pytest.approx([1.01**-0.5, 0.01 / 1.01])
    with pytest.raises(ValueError, match="lies in the span"):
        explain(emb, "zebra", given=["zebra"])


def test_a_vector_is_explained_and_listed_words_are_barred_with_their_forms(brown):
    assert explain(brown, brown["owl"]) == explain(brown, "owl")
    assert "woman" in explain(brown, brown["queen"] - brown["king"], exclude=["queen"]).words
    assert set(explain(brown, brown["ocean"] + brown["piano"], 2).words) == {"ocean", "piano"}
    assert "birds" not in explain(brown, "owl", exclude=iter(["bird"])).words


def test_words_go_inside_the_prompt_and_phrases_and_vectors_do_not():
    known = {"bat": [1, 0.1], "ball": [1, 0], "cave": [0, 1], "fruit bat": [1, 0.2]}
    known |= {"a bat": [0.1, 1], "a ball": [1, 0], "a cave": [0, 1], "a elf": [0.2, 1]}
    known["elf"] = known["bat"][0], 0.3

    def encoder(texts):
        return np.array([known[text] for text in texts])

    words = ["bat", "ball", "cave"]
    emb = Embeddings(words, encoder(words), encoder=encoder, prompt="a {}")
    found = explanations(emb, ["bat", "elf", "fruit bat", [1, 0.05]], 1, ["bat"], PLAIN)
    assert [x.words for x in found] == [["cave"], ["cave"], ["ball"], ["ball"]]
    emb.prompt = ""
    assert explain(emb, "bat", 1, recipe=PLAIN).words == ["ball"]


def test_phrases_are_explained_in_ordinary_words_unless_told_otherwise(brown):
    vectors = [brown[a] + brown[b] for a, b in [("charge", "double"), ("late", "parcel")]]
    tickets = Embeddings(["charged twice", "parcel is late"], vectors, encoder=brown.encoder)
    found = explain(tickets, "charged twice")
    assert {"charge", "double"} <= set(found.words)
    assert explain(tickets, "charged twice", vocabulary="own").words == ["parcel is late"]
    german = ["ich wurde zweimal belastet", "meine Lieferung ist noch nicht angekommen"]
    for emb in Embeddings(tickets.words, vectors), Embeddings(german, vectors, encoder=print):
        assert answering(emb) is emb


def test_another_vocabulary_does_not_answer_with_the_target_itself():
    mine = Embeddings(["Cars", "tram"], [[1, 0.1], [1, 0.2]])
    other = Embeddings(["car", "road", "lamp"], [[1, 0], [1, 1], [0, 1]])
    assert explain(mine, "Cars", 1, recipe=PLAIN, vocabulary=other).words == ["road"]
    assert explain(mine, "Cars", 1, "self", PLAIN, vocabulary=other).words == ["car"]
    assert explain(mine, "tram", 1, ["car"], PLAIN, vocabulary=other).words == ["road"]


def test_a_target_is_averaged_with_its_inflections():
    vectors = [[3, 0.5, 0.4], [3, 0, 1], [0, 1, 0], [0, 0, 1]]
    emb = Embeddings(["bat", "bats", "ball", "cave"], vectors)
    assert explain(emb, "bat", 1, recipe=PLAIN).words == ["ball"]
    assert explain(emb, "bat", 1, recipe=replace(PLAIN, pooled=True)).words == ["cave"]


def test_a_lookalike_loses_its_place_only_where_spelling_shows_in_the_vectors(brown):
    assert "wilson" in explain(brown, "willow", recipe=Recipe(spelling=0)).words
    assert not any(word.startswith("wil") for word in explain(brown, "willow").words)
    blind = dictionary(noise(dictionary(brown).words[:600], 50))
    assert blind.lookalikes(np.arange(600), "willow").max() < 0.01


def test_only_forms_whose_vectors_agree_are_one_family():
    words = ["stripe", "stripes", "even", "evening", "fly", "flies", "hop", "hopping"]
    vectors = np.eye(4)[[0, 0, 1, 2, 3, 3, 1, 1]] + 5
    assert sorted(dictionary(Embeddings(words, vectors)).words) == sorted(
        ["stripe", "even", "evening", "fly", "hop"]
    )


def test_a_family_is_shown_by_its_commonest_form_with_its_mean_vector():
    vectors = [[1, 0.1, 0], [1, -0.1, 0], [0, 0, 1], [0, 1, 0]]
    emb = Embeddings(["wing", "wings", "beak", "claw"], vectors, counts=[1, 16, 9, 2])
    words = dictionary(emb, replace(PLAIN, pooled=True))
    assert words.words == ["wings", "beak", "claw"]
    assert words.vectors[0] == pytest.approx(np.array([3, -0.1, 0]) / np.hypot(3, 0.1), abs=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("w0", 0), "k must"),
        (("w0", 101), "k must"),
        (("w0", 2.5), "k must"),
        (("w0", 5, "none"), "exclude must"),
        (("",), "is blank"),
        (([1, 2],), "vector of 4 numbers"),
        (("w0", 5, "self", None, (), "mine"), "vocabulary must"),
        (("w0", 5, "self", None, (), "ordinary"), "need a model"),
        (("w0", 5, "self", None, (), Embeddings(["a"], [[1]])), "vocabulary has 1 dim"),
        (("oak",), "not in the vocabulary"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        explain(noise(numbered(9), 4), *arguments)


@pytest.mark.parametrize("change", [{"whitening": 2}, {"support": -1}, {"frequency": float("nan")}])
def test_a_bad_recipe_is_named(change):
    with pytest.raises(ValueError, match=next(iter(change))):
        Recipe(**change)


def test_markup_stays_text_in_tables():
    found = Explanation("<i>", ["<b>"], [0.5], 0.25)
    assert "&lt;i&gt;: 25% unexplained" in found._repr_html_()
    assert "<td>&lt;b&gt;</td>" in found._repr_html_()
    assert found.to_frame().to_dict("records") == [{"word": "<b>", "weight": 0.5}]
    assert [bar.get_width() for bar in found.plot(Figure().subplots()).patches] == [0.5]
    assert repr(found) == "Explanation('<i>' = 0.50 '<b>', 25% unexplained)"
    assert "<b>" not in explanations(noise(["<b>", "<i>"], 3), ["<b>", "<i>"])._repr_html_()


def test_the_command_reads_a_file_and_prints_text_or_json(command, tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("zebra 4 3 0\nstriped 1 0 0\nanimal 0 1 0\nteapot 0 0 1\n")
    status, out, _ = command("explain", "zebra", "-k", 2, "--vectors", path)
    assert (status, out.split()[::2]) == (0, ["striped", "animal", "(0%"])
    data = json.loads(command("explain", "zebra", "-k", 1, "--vectors", path, "--json")[1])
    assert (data["words"], len(data["weights"])) == (["striped"], 1)
    assert 0 < data["unexplained"] < 1
    out = command("explain", "zebra", "-k", 1, "--given", "striped", "--vectors", path)[1]
    assert out.startswith("animal")
    path.write_text("grey 4 3\ngray 4 3.1\nstriped 1 0\n")
    out = command("explain", "grey", "-k", 1, "--exclude", "self", "--vectors", path)[1]
    assert out.startswith("gray")
    status, _, error = command("explain", "zebra", "-k", 0, "--vectors", tmp_path / "absent")
    assert (status, error.count("\n")) == (2, 1)
    assert "k must" in error


def test_a_cached_word_needs_no_heavy_import_and_no_wordnet(brown):
    script = (
        "import sys; from orthosem.cli import main; main(['explain', 'zebra', '--json']);"
        "assert not {'torch', 'nltk', 'numba', 'sklearn', 'scipy'} & set(sys.modules)"
    )
    out = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert json.loads(out)["words"] == explain(brown, "zebra").words
