import copy
import pickle
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import orthosem
from orthosem import Embeddings, checks


def test_lengths_are_kept_and_the_callers_array_is_not_shared():
    vectors = np.array([[3.0, 4.0], [0.0, 2.0]])
    emb = Embeddings(["a", "b"], vectors)
    vectors[0] = 0
    assert emb.vectors.tolist() == [[3, 4], [0, 2]]
    assert emb.unit == pytest.approx(np.array([[0.6, 0.8], [0, 1]]))


def test_case_is_forgiven_but_distinct_words_stay_distinct():
    emb = Embeddings(["paris", "Maße", "Masse", "US", "us", "caf\u00e9"], np.eye(6))
    asked = ["Paris", "maße", "MASSE", "US", "Us", "cafe\u0301", " paris "]
    assert [emb.index(word) for word in asked] == [0, 1, 2, 3, 4, 5, 0]


def test_an_unknown_word_gets_suggestions():
    with pytest.raises(ValueError, match=r"'zebar' is not in .* did you mean 'zebra'"):
        Embeddings(["zebra", "oak"], np.eye(2)).vector("zebar")


def test_only_unknown_words_go_to_the_encoder():
    emb = Embeddings(["a"], [[1, 0]], encoder=lambda texts: [[0, len(t)] for t in texts])
    assert emb.lookup(["xyz", "A", "pq"]).tolist() == [[0, 3], [1, 0], [0, 2]]


@pytest.mark.parametrize("row", [[0, 0], [np.nan, 1], [np.inf, 1]])
def test_a_row_without_a_direction_cannot_be_asked_about(row):
    emb = Embeddings(["pad", "oak"], [row, [1, 0]])
    assert emb.unit.tolist() == [[0, 0], [1, 0]]
    with pytest.raises(ValueError, match="'pad' is zero or not finite"):
        emb.vector("pad")


@pytest.mark.parametrize(
    ("words", "vectors", "message"),
    [
        (["a", "b", "c"], np.eye(2), "3 words but 2 vectors"),
        (["a", "a"], np.eye(2), "'a' occurs 2 times"),
        (["a", 7], np.eye(2), "strings"),
        ("ab", np.eye(2), "strings"),
        (["a", "b"], [1, 2], "matrix"),
        (["a"], [["x"]], "real numbers"),
    ],
)
def test_bad_input_is_named(words, vectors, message):
    with pytest.raises(ValueError, match=message):
        Embeddings(words, vectors)


@pytest.mark.parametrize(
    "check",
    [
        lambda: checks.whole("x", True),
        lambda: checks.whole("x", 2.5),
        lambda: checks.whole("x", 4, 1, 3),
        lambda: checks.whole("x", -1),
        lambda: checks.between("x", float("nan"), 0, 1),
        lambda: checks.between("x", 1, 0, 1),
        lambda: checks.one_of("x", "c", "ab"),
        lambda: checks.text("x", " "),
        lambda: checks.texts("x", ["a", 7]),
    ],
)
def test_checks_name_the_argument(check):
    with pytest.raises(ValueError, match=r"\bx\b"):
        check()


def test_a_dictionary_of_rows_places_its_words(tmp_path):
    np.save(tmp_path / "m.npy", np.eye(3))
    rows = {"elm": 2, "oak": 0, "ash": 1}
    for emb in Embeddings(rows, np.eye(3)), orthosem.load(tmp_path / "m.npy", rows):
        assert emb.words == ["oak", "ash", "elm"]
    assert Embeddings(Counter(elm=3, oak=1, ash=2), np.eye(3)).words == ["elm", "oak", "ash"]


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_counts_and_tags_by_word_follow_the_words(kind):
    known = {"counts": kind({"red": 7, "oak": 2}), "tags": kind({"red": "ADJ", "oak": "NOUN"})}
    emb = Embeddings(["oak", "red"], np.eye(2), **known)
    assert (emb.counts.tolist(), emb.tags) == ([2, 7], ["NOUN", "ADJ"])
    with pytest.raises(ValueError, match="counts has no entry for 'elm'"):
        Embeddings(["oak", "elm"], np.eye(2), **known)


@pytest.mark.parametrize("name", ["words", "vectors", "counts", "tags"])
def test_what_queries_have_prepared_cannot_go_stale(name):
    with pytest.raises(AttributeError, match=r"call Embeddings\(...\) again"):
        setattr(Embeddings(["oak", "elm"], np.eye(2)), name, [1, 2])


@pytest.mark.parametrize("change", [list.sort, list.pop, list.reverse, list.clear])
@pytest.mark.parametrize("name", ["words", "tags"])
def test_labels_cannot_be_moved_off_their_rows(name, change):
    labels = getattr(Embeddings(["oak", "elm"], np.eye(2), tags=["oak", "elm"]), name)
    with pytest.raises(TypeError, match="change a copy"):
        getattr(labels, change.__name__)()
    with pytest.raises(TypeError, match="change a copy"):
        random.Random(0).shuffle(labels)
    with pytest.raises(TypeError, match="change a copy"):
        labels += ["ash"]
    for other in labels.copy(), labels[:], copy.copy(labels), pickle.loads(pickle.dumps(labels)):
        change(other)
    assert labels == ["oak", "elm"]


@pytest.mark.parametrize("name", ["vectors", "counts"])
def test_numbers_cannot_be_changed_in_place(name):
    given = {"vectors": np.eye(2), "counts": np.ones(2)}
    emb = Embeddings(["oak", "elm"], **given)
    given[name][0] = 5
    with pytest.raises(ValueError, match="read-only"):
        getattr(emb, name)[0] = 5
    assert getattr(emb, name).max() == 1


@pytest.mark.parametrize("output", [[1, 2], [[1], [2]], [[1, 2], [0, 0]], [[1, 2], [np.nan, 1]]])
def test_an_encoder_must_give_each_text_a_direction(output):
    emb = Embeddings(["oak", "elm"], np.eye(2), encoder=lambda _: output)
    with pytest.raises(ValueError, match=r"'ash', 'yew'.*the encoder must give .* \(2, 2\)"):
        emb.lookup(["ash", "oak", "yew"])


@pytest.mark.parametrize("given", [{"prompt": "a"}, {"counts": [[1], [2]]}])
def test_a_prompt_needs_a_place_and_counts_are_one_column(given):
    with pytest.raises(ValueError, match=f"^{min(given)} must"):
        Embeddings(["oak", "elm"], np.eye(2), **given)
