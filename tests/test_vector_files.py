import bz2
import gzip
import io
import json
import lzma
import pickle
import struct
import tracemalloc
import warnings
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import orthosem
from orthosem.sources.files import FileNotice, from_gensim, load, load_family, numbers

pytestmark = pytest.mark.filterwarnings("error")

WORDS, MATRIX = ["oak", "élm", "ash"], np.array([[1.5, 0], [0, -0.25], [2, 3]], np.float32)
CSV = "word,x,y\noak,1.5,0\nélm,0,-0.25\nash,2,3\n"
GLOVE = "oak 1.5 0\nélm 0 -0.25\nash 2 3\n"


@pytest.fixture
def save(tmp_path):
    def write(content, name="vectors"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def holds(emb, words=WORDS, matrix=MATRIX):
    assert emb.words == list(words)
    np.testing.assert_array_equal(emb.vectors, matrix)


def binary(words=WORDS, matrix=MATRIX, end=b"\n"):
    words = [word.encode() if isinstance(word, str) else word for word in words]
    rows = (w + b" " + v.astype("<f4").tobytes() + end for w, v in zip(words, matrix, strict=True))
    return b"%d %d\n" % matrix.shape + b"".join(rows)


def saved(function, *arrays, **named):
    function(buffer := io.BytesIO(), *arrays, **named)
    return buffer.getvalue()


def tensor(kind, shape, data):
    header = json.dumps({"w": {"dtype": kind, "shape": shape, "data_offsets": [0, len(data)]}})
    return struct.pack("<Q", len(header)) + header.encode() + data


def zipped(*names):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "x")
    return buffer.getvalue()


SAME = {
    "glove": GLOVE,
    "word2vec": "3 2\n" + GLOVE,
    "fasttext": "3 2\n" + GLOVE.replace("\n", " \n"),
    "aligned": "  oak   1.5   0\n  élm   0   -0.25\n\n  ash   2     3",
    "tab after the word": "oak\t1.5 0\nélm\t0 -0.25\nash\t2 3\n",
    "headings with spaces": "word x y\n" + GLOVE,
    "comment": "# made in 2024\n" + GLOVE,
    "counts above tabs": "3 2\n" + GLOVE.replace(" ", "\t"),
    "binary": binary(),
    "binary without line ends": binary(end=b""),
    "npz": saved(np.savez, words=WORDS, vectors=MATRIX),
    "npz of bytes": saved(np.savez_compressed, [w.encode() for w in WORDS], MATRIX, np.ones(3)),
    "npz with tags": saved(np.savez, pos=list("nnn"), vocab=WORDS, e=MATRIX, r=np.eye(2)),
    "csv": CSV,
    "tsv": GLOVE.replace(" ", "\t"),
    "no header": GLOVE.replace(" ", ", "),
    "windows": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "unicode text": CSV.replace(",", "\t").encode("utf-16"),
    "old mac": CSV.replace("\n", "\r").replace("é", "e\u0301"),
    "spreadsheet": "Trees;;;\n;;;\nNr;Wort;x;y\n1;oak;1,5;0\n;;;\n2;élm;0;-0,25\n3; ash ;2;3\n;;;",
    "title without header": "Trees\noak;1,5;0\nélm;0;-0,25\nash;2;3",
    "export details": "sep=,\nYear,2024\n\n" + CSV.replace("\n", ",\n"),
    "index without header": "0,oak,1.5,0\n1,élm,0,-0.25\n2,ash,2,3",
    "pandas": pd.DataFrame(MATRIX, WORDS).to_csv(),
    "pandas, twice": pd.DataFrame(MATRIX).assign(word=WORDS).to_csv(),
    "decimal commas between tabs": "oak\t1,5\t0,0\nélm\t0,0\t-0,25\nash\t2,0\t3,0",
    "r": '"V1","V2"\n"oak",1.5,0\n"élm",0,-0.25\n"ash",2,3',
    "all quoted": '"oak"\t"1.5"\t"0"\n"élm"\t"0"\t"-0.25"\n"ash"\t"2"\t"3"',
    "quoted decimal commas": 'oak,"1,5",0\nélm,0,"−0,25"\nash,2,3',
    "words last": "kind,x,y,tree\na,1.5,0,oak\na,0,-0.25,élm\nb,2,3e0,ash",
    "lists": pd.DataFrame({"text": WORDS, "embedding": MATRIX.tolist()}).to_csv(),
    "arrays": pd.DataFrame({"text": WORDS, "embedding": list(MATRIX)}).to_csv(index=False),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_vectors(save, form, pack):
    content = SAME[form]
    holds(load(save(pack(content.encode() if isinstance(content, str) else content))))


@pytest.mark.parametrize("pack", [bz2.compress, lzma.compress])
def test_other_compressions(save, pack):
    holds(load(save(pack(binary()))))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("oak 1 0\nroute 9 0 1\nelm 1 1", ["oak", "route 9", "elm"]),
        ("3 2\nweb 2.0 1 0\n. . . 0 1\n\xa0 1 1", ["web 2.0", ". . .", "\xa0"]),
        ("7 1 0\noak 0 1\nelm 1 1", ["7", "oak", "elm"]),
        ("3 2\n7 1 0\noak 0 1\nelm 1 1", ["7", "oak", "elm"]),
        ("3 2\n2 1 0\n0 0 1\n1 1 1", ["2", "0", "1"]),
        (', 1 0\n" 0 1\n; 1 1', [",", '"', ";"]),
        ("# 1 0\n1,000 0 1\na\x85b\u2028 1 1", ["#", "1,000", "a\x85b\u2028"]),
        ("word,x,y\nnull,1,0\nnan,0,1\nNA,1,1", ["null", "nan", "NA"]),
        ("nan,1,0\n007,0,1\ninf,1,1", ["nan", "007", "inf"]),
        ("word,pos,x,y\n1,a,1,0\n007,b,0,1\n1e3,c,1,1", ["1", "007", "1e3"]),
        ("id,x,y\n5,1,0\n9,0,1\n4,1,1", ["5", "9", "4"]),
        ('oak\t1\t0\n"\t0\t1\nelm\t1\t1', ["oak", '"', "elm"]),
        ('"oak\t1\t0\n""""\t0\t1\nelm"\t1\t1', ['"oak', '"', 'elm"']),
        ('"a\nb"\t1\t0\n"c\td"\t0\t1\nroute 9\t1\t1', ["a\nb", "c\td", "route 9"]),
        ('"a, b",1,0\n",0,1\n"say ""c""\n",1,1', ["a, b", '"', 'say "c"']),
        ("<b>,1,0\n$x$,0,1\n=1+1,1,1", ["<b>", "$x$", "=1+1"]),
        ("Maße,1,0\nMasse,0,1\nmasse,1,1", ["Maße", "Masse", "masse"]),
    ],
)
def test_awkward_words_are_read_as_typed(save, content, words):
    holds(load(save(content)), words, [[1, 0], [0, 1], [1, 1]])


def test_a_first_row_that_counts_upwards_is_no_header(save):
    holds(load(save("oak,0,1\nelm,0.5,2")), ["oak", "elm"], [[0, 1], [0.5, 2]])
    holds(load(save("7 5\noak 2")), ["7", "oak"], [[5], [2]])


def test_arrays_printed_over_several_lines(save):
    matrix = np.arange(300).reshape(3, 100) / 8
    holds(load(save(pd.DataFrame({"w": WORDS, "v": list(matrix)}).to_csv())), WORDS, matrix)


def test_gloves_header_does_not_count_its_last_word(save):
    holds(load(save("2 2\n" + GLOVE.replace("ash", "<unk>"))), ["oak", "élm", "<unk>"])


def test_a_word_called_total_stays(save):
    assert load(save(CSV + "total,1,1")).words == [*WORDS, "total"]


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("oak 1.5 0\noak 0 1\nélm 0 -0.25\nélm 1 1\nash 2 3", "first vector: 'oak', 'élm'"),
        (CSV.replace("ash", ",7,7\nash"), "without a word"),
        (CSV + "Total,3.5,2.75", "totals"),
        (CSV.replace("y\n", "y\nunit,cm,cm\n"), "line 2"),
        ("word,count,x,y\noak,9,1.5,0\nélm,8,0,-0.25\nash,7,2,3", "'count'"),
        ("word,d1,d2,age\noak,1.5,0,9\nélm,0,-0.25,8.5\nash,2,3,7", "'age'"),
    ],
)
def test_what_is_left_out_is_told(save, content, told):
    with pytest.warns(FileNotice, match=told):
        holds(load(save(content)))


@pytest.mark.parametrize("text", [False, True])
def test_a_word_cut_inside_a_character_is_marked(save, text):
    cut = GLOVE.encode().replace(b"oak", b"caf\xc3") if text else binary([b"caf\xc3", *WORDS[1:]])
    with pytest.warns(FileNotice, match="caf"):
        holds(load(save(cut)), ["caf\\xc3", *WORDS[1:]])


@pytest.mark.parametrize("row", ["pad,0,0", "pad,nan,1", "pad,-inf,1", "pad,,"])
def test_a_row_without_a_direction_answers_nothing(save, row):
    with pytest.warns(FileNotice, match="'pad'"):
        emb = load(save(f"word,x,y\n{row}\noak,1,0\nelm,1,1"))
    assert [word for word, _ in orthosem.neighbours(emb, "oak")] == ["elm"]
    with pytest.raises(ValueError, match="pad"):
        orthosem.neighbours(emb, "pad")


def test_letter_case(save):
    emb = load(save("paris 1 0\nMaße 0 1\nMasse 1 1"))
    assert [emb.index(word) for word in ("Paris", "Maße", "MASSE")] == [0, 1, 2]


def test_a_small_file_gets_smaller_subspaces(save):
    rows = np.random.default_rng(0).normal(size=(40, 25))
    emb = load(save(pd.DataFrame(rows, [f"w{i}" for i in range(40)]).to_csv()))
    assert len(orthosem.markov_boundary(emb, "w0").candidates) == 10
    with pytest.raises(ValueError, match="d_r"):
        orthosem.markov_boundary(emb, "w0", d_r=50)


HUGE = saved(
    np.lib.format.write_array_header_1_0,
    {"descr": "<f4", "fortran_order": False, "shape": (10**12, 300)},
)
REFUSED = {
    "line 1: the header says 3 words, but there are 2": "3 2\noak 1 0\nelm 0 1",
    "line 1: the header says 1 words, but there are 2": "1 2\noak 1 0\nelm 0 1",
    "says 4 words, but there are 3": b"4" + binary()[1:],
    "cut short .*last vector": binary()[:-4],
    "line 3: the vector of 'ash' has 1 numbers, not 2": "oak 1 0\nelm 0 1\nash 1",
    "line 1: the vector of 'oak' has 1 numbers": "oak 1\nelm 0 1\nash 1 1",
    "line 2: the vector of 'elm' has 3 numbers": "oak 1 0\nelm -0.25 1 1\nash 1 1",
    "line 2: the vector of 'oak' has 2 numbers, not 3": "2 3\noak 1 0\nelm 0 1",
    "line 3: coordinate 1 of 'elm' is 'O'": "oak 1 0\n\nelm O 1\nash 1 1",
    "line 3: coordinate 2 of 'élm' is '#DIV/0!'": CSV.replace("-0.25", "#DIV/0!"),
    "line 2: coordinate 1 of 'oak' is empty": CSV.replace("1.5", ""),
    r"line 2: coordinate 2 of 'a' is '1%'": "word,x,y\na,1,1%\nb,2,2%\nc,3,3%",
    "line 2: 'oak' has 2 cells, not 3": CSV.replace(",1.5", ""),
    "line 5: 'fir' has 4 cells, not 3": CSV + '"fir",1,1,1',
    "line 5: 'fir' has 4 cells": CSV + "fir,1,1,1\n",
    "line 2: a quote is not closed": CSV.replace("oak", '"oak'),
    "the comma of '1,234' may mark": "oak;1,234;2\nelm;5;6",
    "line 3: '1.234' has a point": "oak;0,5;0,5\nelm;1;1\nash;1.234;1",
    "line 3: .* is not UTF-8; save": CSV.encode("cp1252"),
    "an HTML": "\n<!DOCTYPE html>\n<html>",
    "a Git LFS pointer": "version https://git-lfs.github.com/spec/v1\nsize 12",
    "a Python pickle": pickle.dumps(MATRIX),
    "is a Python pickle": pickle.dumps({"oak": [1]}, 0),
    "a PyTorch pickle": zipped("archive/data.pkl"),
    "an Excel workbook": zipped("[Content_Types].xml"),
    "a zip archive of 'a.txt', 'b.txt'": zipped("a.txt", "b.txt"),
    "a fastText model": struct.pack("<ii", 793712314, 12),
    "binary data": MATRIX.tobytes()[2:],
    "is empty": " \n\n",
    "no vectors": "oak\nelm\n",
    "there are no vectors in it": "word,x,y\n",
    "may or may not hold coordinates": "oak 1,5 0,25\nelm 0,5 2,75",
    "every vector is zero": "oak 0 0",
    "cut short": gzip.compress(GLOVE.encode())[:-12],
    "damaged or cut short": saved(np.save, MATRIX)[:-1],
    r"'words' holds Python objects.*dtype=str": saved(
        np.savez, words=np.array(WORDS, object), v=MATRIX
    ),
    "holds Python objects": saved(np.save, np.array({"oak": 1})),
    "complex64, not real": saved(np.save, MATRIX * 1j),
    r"shape \(3,\)": saved(np.save, np.ones(3)),
    "several matrices, 'U', 'V'": saved(np.savez, words=WORDS, U=MATRIX, V=MATRIX),
    "3 vectors but no words": saved(np.save, MATRIX),
    "2 vectors but no words": "0.5 1.5\n2.5 3.5",
    "has 3 words, but its matrix has 2 rows": saved(np.savez, words=WORDS, v=MATRIX[:2]),
    "does not match its size": tensor("F32", [2, 2], bytes(4)),
    "claims 999,999,999,999 words": "999999999999 2\noak 1 0",
    "claims 3 words in 99,999,999 dimensions": b"3 99999999" + binary()[3:],
    "claims 4,000,000 words in 1,000 dimensions": "4000000 1000\noak 1 0",
    "claims 1,000,000,000,000 words in 300": HUGE,
    "claims 9,000,000 words": tensor("F32", [9_000_000, 2], bytes(4)),
    "line 1: longer than the limit": "word " * 900_000,
    "GloVe's output of two matrices": "1 2\noak 1 2 3 4 5 6",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_an_error_names_the_file_and_the_cause(save, cause):
    with pytest.raises(ValueError, match=rf"^\S+model\.bin\b.*{cause}") as caught:
        load(save(REFUSED[cause], "model.bin"))
    assert "\n" not in str(caught.value)


def test_a_missing_file_and_a_folder(tmp_path):
    for path, cause in (tmp_path / "none", "no such file"), (tmp_path, "folder"), (None, "path"):
        with pytest.raises(ValueError, match=cause):
            load(path)


def test_a_pickle_is_not_run(save, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    traps = [pickle.dumps(Trap(), protocol) for protocol in range(6)]
    for content in *traps, saved(np.save, [Trap()]), saved(np.savez, w=[Trap()], v=MATRIX):
        with pytest.raises(ValueError, match="pickl"):
            load(save(content))
    assert not (tmp_path / "sprung").exists()


def test_a_file_without_a_header_stops_at_the_limit(save, monkeypatch):
    monkeypatch.setattr(numbers, "MAX_WORDS", 2)
    with pytest.raises(ValueError, match="at least 3 words"):
        load(save(GLOVE))


def test_a_long_file_is_refused_from_its_size(save):
    with open(path := save(GLOVE * 200), "r+b") as file:
        file.truncate(1 << 30)
    with pytest.raises(ValueError, match="by its size"):
        load(path)


@pytest.mark.parametrize("content", ["9999999 2\n" + GLOVE, binary(), CSV, SAME["npz"]])
def test_limit_reads_the_first_words(save, content):
    holds(load(save(content), limit=2), WORDS[:2], MATRIX[:2])


@pytest.mark.parametrize(
    "content",
    [
        saved(np.save, MATRIX),
        saved(np.save, np.asfortranarray(MATRIX.astype(">f8"))),
        gzip.compress(saved(np.save, MATRIX.astype("f2"))),
        saved(np.savez, MATRIX, np.eye(2)),
        saved(np.savetxt, MATRIX),
        saved(np.savetxt, MATRIX, delimiter="\t"),
        "15e-1 0\n0 -0.25\n2 3",
        pd.DataFrame(MATRIX).to_csv(),
        pd.DataFrame(MATRIX).to_csv(index=False),
    ],
)
def test_a_bare_matrix_takes_labels(save, content):
    holds(load(save(content), save("\n".join(WORDS), "labels.txt")))
    holds(load(save(content), WORDS))


def test_whole_numbers_beside_labels_are_coordinates(save):
    holds(load(save("1 0 2\n0 1 2"), ["a", "b"]), "ab", [[1, 0, 2], [0, 1, 2]])


def test_labels_must_match_the_matrix(save):
    with pytest.raises(ValueError, match=r"has 3 labels, but \S+ has 2 rows; .* transposing"):
        load(save(saved(np.save, MATRIX.T)), WORDS)
    with pytest.raises(ValueError, match="its own words"):
        load(save(GLOVE), WORDS)


def test_safetensors_as_the_library_writes_them(save):
    from safetensors.numpy import save as serialise

    tensors = {"bias": np.ones(3), "position": np.eye(2), "table": MATRIX.astype("f2")}
    path = save(serialise(tensors, {"format": "np"}))
    holds(load(path, WORDS))
    holds(load(path, ["a", "b"], key="position"), "ab", np.eye(2))
    with pytest.raises(ValueError, match=r"no array 'tabel'.*'table'"):
        load(path, WORDS, key="tabel")


def test_bfloat16_is_widened_exactly(save):
    path = save(tensor("BF16", [2, 2], struct.pack("<4H", 0x3F80, 0, 0xBF81, 0x7F00)))
    holds(load(path, ["a", "b"]), "ab", [[1, 0], [-1 - 2**-7, 2.0**127]])


@pytest.fixture(scope="module")
def trained():
    from gensim.models import Word2Vec

    text = np.random.default_rng(0).zipf(1.5, (300, 20)) % 700
    return Word2Vec(
        [[f"w{n}é" for n in line] for line in text], vector_size=70, min_count=1, epochs=1
    )


@pytest.mark.parametrize("is_binary", [False, True])
def test_what_gensim_writes_is_read_exactly(trained, tmp_path, is_binary):
    trained.wv.save_word2vec_format(path := str(tmp_path / "model"), binary=is_binary)
    holds(load(path), trained.wv.index_to_key, trained.wv.vectors)


def test_a_gensim_model_converts(trained):
    emb, family = from_gensim(trained), from_gensim(trained, contexts=True)
    holds(emb, trained.wv.index_to_key, trained.wv.vectors)
    assert emb.counts[0] == trained.wv.get_vecattr(emb.words[0], "count")
    assert np.array_equal(family.V, trained.syn1neg)
    noise = np.diff(trained.cum_table, prepend=0) / trained.cum_table[-1]
    assert np.allclose(family.base, noise, rtol=1e-4)
    with pytest.raises(ValueError, match="negative sampling"):
        from_gensim(trained.wv, contexts=True)


def test_gensims_unused_rows_and_untrained_vectors():
    from gensim.models import KeyedVectors
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    with warnings.catch_warnings(action="ignore"):
        (spare := KeyedVectors(2, count=5)).add_vector("oak", MATRIX[0])
    holds(from_gensim(spare), ["oak"], MATRIX[:1])
    model = Doc2Vec([TaggedDocument(WORDS, ["trees"])], dm=0, min_count=1, epochs=1)
    with pytest.raises(ValueError, match=r"model\.dv"):
        from_gensim(model)
    assert from_gensim(model.dv).words == ["trees"]


def test_fasttext_draws_noise_by_the_square_root_of_the_count():
    from gensim.models.fasttext import load_facebook_model
    from gensim.test.utils import datapath

    model = load_facebook_model(datapath("lee_fasttext.bin"))
    roots = np.sqrt([model.wv.get_vecattr(word, "count") for word in model.wv.index_to_key])
    assert np.allclose(from_gensim(model, contexts=True).base, roots / roots.sum())


@pytest.mark.parametrize("separator", [" ", ","])
def test_text_is_read_in_under_twice_the_matrix(save, separator):
    row = separator.join(["0.5"] * 999)
    path = save("".join(f"w{max(i, 1)}{separator}{i}{separator}{row}\n" for i in range(3000)))
    tracemalloc.start()
    with pytest.warns(FileNotice, match="duplicate"):
        emb = load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert emb.vectors[:, 0].tolist() == [0, *range(2, 3000)]
    assert peak < 1.6 * emb.vectors.nbytes


def test_a_mistake_far_down_has_its_line(save):
    rows = [f"w{i} " + "0.5 " * 99 + "1" for i in range(2000)]
    rows[1500] = "route 66 " + rows[1500][6:]
    assert load(save("\n".join(rows))).words[1500] == "route 66"
    with pytest.raises(ValueError, match="line 2001: the vector of 'end'"):
        load(save("\n".join([*rows, "end 1"])))


@pytest.mark.parametrize("form", ["text", "header", "binary"])
def test_glove_with_both_matrices(save, form):
    rng = np.random.default_rng(0)
    first, second = rng.integers(-8, 8, (2, 3, 3)) / 4  # each row ends in its bias
    text = pd.DataFrame(np.hstack([first, second]), WORDS).to_csv(sep=" ", header=False)
    if form == "binary":
        vocabulary = save("oak 9\nélm 9\nash 2\n", "vocab.txt")
        family = load_family(save(first.tobytes() + second.tobytes(), "v.bin"), words=vocabulary)
    else:
        family = load_family(path := save("3 2\n" * (form == "header") + text), path)
    weights = np.exp(second[:, :2] @ first[1, :2] + second[:, 2])
    assert np.allclose(family.conditional("élm"), weights / weights.sum())


def test_two_files_or_two_arrays_make_a_family(save):
    V = np.array([[1, 0], [0, 1], [1, 1], [2, 0]], np.float32)
    both = save(saved(np.savez, words=WORDS, U=MATRIX, V=V), "both")
    for family in (
        load_family(save(GLOVE), save(saved(np.save, V), "contexts")),
        load_family(save(GLOVE), save("a 1 0\nb 0 1\nc 1 1\nd 2 0", "named")),
        load_family(both, key="U", context_key="V"),
    ):
        holds(family.embeddings)
        assert np.array_equal(family.V, V)
    with pytest.raises(ValueError, match=r"wide as V.*2 columns"):
        load_family(save(GLOVE), save("a 1 0 1\nb 0 1 1", "wide"))
    with pytest.raises(ValueError, match="not GloVe's output"):
        load_family(save(GLOVE), save(GLOVE))
    with pytest.raises(ValueError, match="does not say so"):  # GloVe's default is one matrix
        load_family(save("oak 1 0 2 0\nelm 3 0 4 0"))


@given(
    words=st.lists(
        st.text("ab9é\"',;.#- \t", min_size=1, max_size=4).map(str.strip).filter(bool),
        min_size=1,
        max_size=6,
        unique=True,
    ),
    separator=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    seed=st.integers(0, 99),
)
def test_what_pandas_writes_comes_back(tmp_path_factory, words, separator, decimal, seed):
    matrix = np.random.default_rng(seed).normal(size=(len(words), 2 + seed % 5)).astype("f4")
    path = tmp_path_factory.getbasetemp() / "table.csv"
    pd.DataFrame(matrix, pd.Index(words, name="word")).to_csv(path, sep=separator, decimal=decimal)
    holds(load(path), words, matrix)


def test_the_command_line_reads_files_and_tells_in_one_line(save, command):
    status, out, err = command("neighbours", "oak", "--vectors", save("oak 1 0\noak 0 1\nelm 1 1"))
    assert (status, out.split()) == (0, ["elm", "0.707"])
    assert err.count("\n") == 1 and "duplicate" in err and "Warning" not in err
    pair = "--vectors", save(saved(np.save, MATRIX)), "--words", save("a\nb\nc", "labels")
    assert command("neighbours", "a", "-k", 1, *pair)[1].split()[0] == "c"
    assert command("neighbours", "a", "--limit", 2, *pair)[1].split() == ["b", "0.000"]
    for options in ["--vectors", ""], ["--contexts", "x"], [*pair, "--model", "clip"]:
        status, out, err = command("neighbours", "a", *options)
        assert (status, out, err.count("\n")) == (2, "", 1)


def test_the_command_line_builds_a_family(save, command):
    path = save("a 1 0 2 0\nb 3 0 4 0\nc 4 0 -1 0\nd 9 0 0 0")
    question = "analogy", "a", "b", "c", "--geometry", "euclidean", "--vectors", path
    assert command(*question, "--contexts", path)[1] == "d  -9.000\n"
    assert command(*question)[1] == "d  -10.000\n"
