"""What every query shares: its kinds of target, its exclusions, and its tables and figures."""

import pickle
import subprocess
import sys

import numpy as np
import oracles
import pandas as pd
import pytest
from matplotlib.figure import Figure

import orthosem
from orthosem import Embeddings

SINGLE = [
    orthosem.neighbours,
    orthosem.projected_neighbours,
    orthosem.markov_boundary,
    orthosem.grow_shrink,
    orthosem.explain,
]
BATCH = [
    orthosem.neighbour_lists,
    orthosem.markov_boundaries,
    orthosem.grow_shrink_many,
    orthosem.explanations,
]
ODD = r"<b>$\nosuch$"


@pytest.fixture
def emb():
    words, vectors = oracles.cloud(300, 40)
    vectors[1:4] = vectors[0] + np.random.default_rng(0).normal(0, 0.5, (3, 40))
    return Embeddings([ODD, "oak", "elm", "ash", *words[4:]], vectors)


def answer(result):
    return getattr(result, "words", None) or [word for word, _ in result]


@pytest.mark.parametrize("query", SINGLE)
def test_a_words_own_vector_stands_for_the_word(emb, query):
    assert query(emb, emb["oak"]) == query(emb, list(emb["oak"])) == query(emb, "oak")


@pytest.mark.parametrize("query", SINGLE)
def test_listed_words_do_not_answer(emb, query):
    first = answer(query(emb, "oak"))[0]
    assert not {"oak", first} & set(answer(query(emb, "oak", exclude=iter([first, "absent"]))))


@pytest.mark.parametrize("query", SINGLE)
@pytest.mark.parametrize("target", [[1, 2], np.zeros(40), np.full(40, np.nan), None, np.eye(40)])
def test_a_bad_vector_is_an_error(emb, query, target):
    with pytest.raises(ValueError, match=r"vector|must be text"):
        query(emb, target)


@pytest.mark.parametrize("query", BATCH)
def test_the_targets_in_a_table_are_its_rows(emb, query):
    table = pd.DataFrame(emb[["oak", "elm"]])
    assert query(emb, table) == query(emb, pd.Series(["oak", "elm"])) == query(emb, ["oak", "elm"])
    with pytest.raises(ValueError, match="each of exclude must be text"):
        query(emb, ["oak"], exclude=pd.DataFrame({"word": ["elm"]}))


def test_the_analogies_in_a_table_are_its_rows(emb):
    triples = [["oak", "elm", "ash"], ["w5", "w6", "w7"]]
    assert orthosem.analogies(emb, pd.DataFrame(triples)) == orthosem.analogies(emb, triples)


@pytest.mark.parametrize("query", [*SINGLE, orthosem.senses, orthosem.build_atlas])
def test_other_things_than_embeddings_are_named(emb, query):
    for other in emb.vectors, orthosem.SoftmaxFamily.tied(emb):
        with pytest.raises(ValueError, match=f"must be Embeddings, not {type(other).__name__}"):
            query(other, "oak")


def test_a_dictionary_is_not_taken_for_settings(emb, tmp_path):
    with pytest.raises(ValueError, match="recipe must be Recipe, not dict"):
        orthosem.explain(emb, "oak", recipe={"spelling": 0})
    with pytest.raises(ValueError, match="settings must be Settings, not dict"):
        orthosem.build_atlas(emb, tmp_path, {"k": 3})


def test_a_boundary_carries_no_vocabulary_into_a_table_and_no_encoder_into_a_pickle(emb):
    emb.encoder = lambda texts: np.ones((len(texts), 40))
    found = orthosem.markov_boundary(emb, "oak")
    columns = ["target", "words", "score", "candidates", "excluded", "cosines"]
    assert list(pd.DataFrame([found])) == columns
    assert np.array_equal(pickle.loads(pickle.dumps(found)).scores, found.scores, equal_nan=True)


def test_vectors_may_be_asked_about_and_given(emb):
    target, given = emb["oak"] - emb["w7"], [emb["w8"] + emb["w9"], emb["w10"]]
    expected = oracles.cosines(emb.vectors, target, given)
    found = orthosem.neighbours(emb, target, 3, given=[given[0], "w10"])
    assert [cosine for _, cosine in found] == pytest.approx(-np.sort(-expected)[:3])
    assert orthosem.neighbours(emb, "oak", given=emb["w8"]) == orthosem.neighbours(
        emb, "oak", given="w8"
    )


@pytest.mark.parametrize("query", SINGLE + BATCH)
def test_every_result_is_a_table_and_a_figure_in_which_words_stay_text(emb, query):
    result = query(emb, [ODD, "elm"] if query in BATCH else "oak", exclude=["ash", "elm"])
    assert ODD in result.to_frame().iloc[:, 0].tolist() or query is orthosem.explain
    assert "<b>" not in result._repr_html_()
    ax = Figure().subplots()
    assert result.plot(ax) is ax and ax.patches and ax.get_xlabel()
    ax.figure.draw_without_rendering()


@pytest.mark.parametrize("query", BATCH)
def test_no_targets_give_an_empty_table(emb, query):
    result = query(emb, [])
    assert result.to_frame().empty and not result.plot(Figure().subplots()).get_title()


def test_a_pickle_holds_the_vectors_and_nothing_derived(emb):
    before = pickle.dumps(emb)
    found = orthosem.markov_boundary(emb, "oak"), orthosem.grow_shrink(emb, "oak")
    orthosem.analogy(emb, "oak", "elm", "ash", "exponential")
    assert pickle.dumps(emb) == before
    copy = pickle.loads(before)
    assert (orthosem.markov_boundary(copy, "oak"), orthosem.grow_shrink(copy, "oak")) == found
    assert not copy.vectors.flags.writeable and list(copy) == emb.words


def test_a_type_checker_knows_the_public_names(tmp_path):
    (tmp_path / "use.py").write_text(
        "import orthosem\northosem.lod(1, 2)\nreveal_type(orthosem.load('v.txt'))\n"
    )
    command = [sys.executable, "-m", "mypy", tmp_path / "use.py"]
    out = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert 'has no attribute "lod"' in out and "orthosem.embeddings.Embeddings" in out
