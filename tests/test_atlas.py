import json
import os
import shutil
import subprocess
import sys
from copy import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from atlases import FIRST_RELEASE, first_release_embeddings
from filelock import FileLock

import orthosem
from orthosem import Settings, build_atlas
from orthosem.atlas import entries
from orthosem.atlas.entries import SCHEMA
from orthosem.atlas.parts import read_atlas
from orthosem.chapters import ROOT

SETTINGS = Settings(k=4, n_r=3, d_r=6, seed=5, exclude="self", explain_k=2, level=0.2)


@pytest.fixture(scope="module")
def emb(brown):
    rows = slice(900, 1100)
    extras = {"counts": brown.counts[rows], "tags": brown.tags[rows]}
    return orthosem.Embeddings(brown.words[rows], brown.vectors[rows, :128], **extras)


@pytest.fixture(scope="module")
def made(emb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    build(emb, folder)
    return folder


@pytest.fixture
def vector_file(tmp_path):
    vectors = np.random.default_rng(0).standard_normal((600, 8))
    path = tmp_path / "_vectors.txt"
    path.write_text("".join(f"w{i} {' '.join(map(str, v))}\n" for i, v in enumerate(vectors)))
    return path


@pytest.fixture
def folder(made, tmp_path):
    return shutil.copytree(made, tmp_path / "atlas")


def build(emb, folder, settings=SETTINGS, **options):
    return build_atlas(emb, folder, settings, **{"first": 25, "part_size": 10, **options})


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}


def test_pandas_reads_what_the_queries_answer(emb, made):
    atlas = pd.read_parquet(made)
    assert atlas.word.tolist() == emb.words[:25]
    for row in atlas.itertuples():
        near, cosines = zip(*orthosem.neighbours(emb, row.word, 4, exclude="self"), strict=True)
        boundary = orthosem.markov_boundary(emb, row.word, 4, 3, 6, 5, "self")
        why = orthosem.explain(emb, row.word, k=2, exclude="self")
        words = row.neighbours, row.candidates, row.boundary, row.excluded, row.explanation
        expected = list(near), boundary.candidates, boundary.words, [row.word], why.words
        assert tuple(map(list, words)) == expected
        numbers = [*row.neighbour_cosines, *row.candidate_cosines, row.score]
        assert numbers == pytest.approx([*cosines, *boundary.cosines, boundary.score], abs=1e-5)
        fit = pytest.approx([*why.weights, why.unexplained], abs=1e-4)
        assert [*row.weights, row.unexplained] == fit
        tested = orthosem.grow_shrink(emb, row.word, 0.2, "self")
        assert (list(row.tested_boundary), row.whitened) == (tested.words, tested.whitened)
        test = pytest.approx([*tested.partials, tested.threshold, tested.largest_outside], abs=1e-5)
        assert [*row.partials, row.threshold, row.largest_outside] == test
        assert list(map(list, row.senses)) == orthosem.senses(emb, row.word, exclude="self")
    assert atlas.tested_boundary.map(len).max() > 0


def test_other_words_may_explain(emb, brown, tmp_path):
    other = orthosem.Embeddings(brown.words[2000:2200], brown.vectors[2000:2200, :128])
    build(emb, tmp_path, Settings(vocabulary=other), first=3)
    for row in pd.read_parquet(tmp_path).itertuples():
        assert list(row.explanation) == orthosem.explain(emb, row.word, vocabulary=other).words
        assert list(map(list, row.senses)) == orthosem.senses(emb, row.word, vocabulary=other)
        assert set(row.explanation) <= set(other.words) and set(row.neighbours) <= set(emb.words)
    refuses(tmp_path, r"\(other vocabulary\)", emb, Settings(), first=3)


def test_the_exclusion_rule_reaches_every_answer(tmp_path):
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(40, 16))
    vectors[1] = vectors[0] + 0.05 * vectors[1]
    words = ["mouse", "rodent", *(a + b + "ot" for a in "bcfgp" for b in "lrhwnmty")][:40]
    for barred in [], ["rodent"]:
        folder = tmp_path / str(len(barred))
        build(orthosem.Embeddings(words, vectors), folder, Settings(exclude=barred), first=1)
        row = pd.read_parquet(folder).iloc[0]
        for column in "neighbours", "candidates", "explanation", "tested_boundary", "senses":
            assert ("rodent" in np.hstack([[], *row[column]])) != bool(barred), column


def test_the_format_is_the_documented_one(made):
    page = (ROOT / "book/reference/atlas.md").read_text("utf-8")
    schema = pq.read_schema(min(made.glob("part-*")))
    record = json.loads(schema.metadata[b"orthosem.atlas"])
    assert f"version {record['format']}" in page
    assert all(f"`{name}`" in page for name in [*schema.names, *record])


def test_a_word_without_a_direction_keeps_an_empty_row(emb, tmp_path):
    vectors = emb.vectors.copy()
    vectors[0], vectors[3] = 0, np.nan
    words = [emb.words[0], " ", "nan", *emb.words[3:]]
    build(orthosem.Embeddings(words, vectors), tmp_path, first=5, part_size=2)
    atlas = pd.read_parquet(tmp_path)
    assert atlas.word.tolist() == words[:5]
    assert atlas.isna().sum(axis=1).tolist() == [16, 16, 0, 16, 0]


def test_only_missing_or_damaged_parts_are_made_again(emb, made, folder):
    first, second, third = sorted(folder.glob("part-*"))
    third.unlink()
    second.write_bytes(second.read_bytes()[:100])
    third.with_name(f".{third.stem}.partial").write_text("cut short")
    before = first.stat()
    assert build(emb, folder) == [first, second, third]
    assert contents(folder) == contents(made)
    assert first.stat().st_ino == before.st_ino


def test_damage_anywhere_in_a_part_is_noticed(emb, made, folder):
    path = min(folder.glob("part-*"))
    whole = path.read_bytes()
    for start in range(0, len(whole) - 8, 53):
        damaged = bytes(byte ^ 1 for byte in whole[start : start + 2])
        path.write_bytes(whole[:start] + damaged + whole[start + 2 :])
        with pytest.raises(ValueError, match="is damaged"):
            read_atlas(folder)
    path.write_bytes(whole[:1000] + bytes(100) + whole[1100:])
    build(emb, folder)
    assert contents(folder) == contents(made)


def test_a_default_and_its_value_are_the_same_setting(emb, tmp_path):
    spelt_out = Settings(k=np.int64(10), d_r=50, seed=np.int64(0))
    assert build(emb, tmp_path, Settings(), first=2) == build(emb, tmp_path, spelt_out, first=2)


def refuses(folder, message, *arguments, **options):
    before = contents(folder)
    with pytest.raises(ValueError, match=message):
        build(arguments[0], folder, *arguments[1:], **options)
    assert contents(folder) == before


def test_other_settings_are_refused(emb, folder):
    min(folder.glob("part-*")).unlink()
    for name in "k", "n_r", "d_r", "seed", "explain_k":
        was = getattr(SETTINGS, name)
        refuses(folder, rf"\({name} {was}, not 7\)", emb, replace(SETTINGS, **{name: 7}))
    refuses(folder, "exclude self, not variants", emb, replace(SETTINGS, exclude="variants"))
    refuses(folder, "level 0.2, not 0.1", emb, replace(SETTINGS, level=0.1))
    refuses(folder, "rows 25, not 26", emb, first=26)
    refuses(folder, "part_size 10, not 9", emb, part_size=9)


@pytest.mark.parametrize("name", ["words", "vectors", "counts", "tags"])
def test_other_embeddings_are_refused(emb, folder, name):
    data = {key: getattr(emb, key).copy() for key in ("words", "vectors", "counts", "tags")}
    data[name][-1] = "other" if name in ("words", "tags") else data[name][-1] * 1.000001
    refuses(folder, rf"\(other {name}\)", orthosem.Embeddings(**data))


def halve_weights(found):
    return [replace(each, weights=[weight / 2 for weight in each.weights]) for each in found]


@pytest.mark.parametrize(
    ("query", "change"),
    [
        ("explanations", halve_weights),
        ("markov_boundaries", lambda found: [replace(each, words=[]) for each in found]),
        ("sense_lists", lambda found: [[group[1:] for group in each] for each in found]),
    ],
)
def test_methods_that_give_other_answers_are_refused(emb, folder, monkeypatch, query, change):
    answer = getattr(entries, query)
    monkeypatch.setattr(entries, query, lambda *a, **k: change(answer(*a, **k)))
    refuses(folder, r"\(other methods\)", copy(emb))


def test_other_code_with_the_same_answers_resumes(emb, folder, monkeypatch):
    def rounded_otherwise(*arguments, **options):
        found = orthosem.explanations(*arguments, **options)
        return [replace(each, unexplained=each.unexplained + 1e-7) for each in found]

    monkeypatch.setattr(entries, "explanations", rounded_otherwise)
    min(folder.glob("part-*")).unlink()
    build(copy(emb), folder)
    assert len(pd.read_parquet(folder)) == 25


def test_files_that_are_not_its_own_are_left_alone(emb, folder):
    first, second, _ = sorted(folder.glob("part-*"))
    (folder / "_notes.txt").write_text("mine")
    second.unlink()
    build(emb, folder)
    assert (folder / "_notes.txt").read_text() == "mine"
    for name, data in ("notes.txt", b"mine"), ("part-copy.parquet", first.read_bytes()):
        (folder / name).write_bytes(data)
        refuses(folder, f"{name} is no part of this atlas", emb)
        (folder / name).unlink()
    pd.DataFrame({"edited": [1]}).to_parquet(second)
    refuses(folder, "is no part of this atlas", emb)


def test_two_runs_do_not_share_a_folder(emb, tmp_path):
    with FileLock(tmp_path / ".orthosem-atlas.lock"):
        refuses(tmp_path, "another run", emb)


def test_bad_settings_are_named_and_write_nothing(emb, tmp_path):
    for name, value in {"k": 17, "d_r": 600, "exclude": "all", "explain_k": 0}.items():
        refuses(tmp_path, f"^{name} must", emb, replace(SETTINGS, **{name: value}))
    refuses(tmp_path, "^level must", emb, Settings(level=1))
    refuses(tmp_path, "^vocabulary must", emb, Settings(vocabulary="mine"))
    refuses(tmp_path, "^first must", emb, first=0)
    refuses(tmp_path, "^part_size must", emb, part_size=5000)
    refuses(tmp_path, "^scheduler is blank", emb, scheduler="")


def test_a_scheduler_without_dask_says_what_to_install(emb, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    refuses(tmp_path, r"\.\[dask\]", emb, scheduler="tcp://127.0.0.1:0")


def test_the_command(command, emb, made, tmp_path, monkeypatch):
    monkeypatch.setattr("orthosem.cli.commands._embeddings", lambda _: emb)
    options = "-k 4 --n-r 3 --d-r 6 --exclude self --explain-k 2 --first 25 --part-size 10"
    options += " --level 0.2 --vocabulary own"
    status, out, _ = command("atlas", tmp_path, *options.split(), "--seed", 5, "--json")
    assert (status, json.loads(out)) == (0, {"folder": str(tmp_path), "words": 25, "parts": 3})
    assert contents(tmp_path) == contents(made)
    status, out, err = command("atlas", tmp_path, *options.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "seed 5, not 0" in err
    assert "--scheduler: it is blank" in command("atlas", tmp_path / "new", "--scheduler", "")[2]


def test_a_closed_pipe_is_no_success(vector_file, tmp_path):
    command = [sys.executable, "-m", "orthosem", "atlas", tmp_path, "--vectors", vector_file]
    reader, writer = os.pipe()
    os.close(reader)
    status = subprocess.run(command, stdout=writer, stderr=writer, check=False).returncode
    os.close(writer)
    assert status != 0 or len(pd.read_parquet(tmp_path)) == 600


def test_an_atlas_of_the_first_release_is_whole_and_left_alone(tmp_path):
    folder = shutil.copytree(FIRST_RELEASE, tmp_path / "old")
    stored = pd.read_parquet(folder)
    assert read_atlas(folder)[1].to_pandas().equals(stored)
    assert list(stored) == SCHEMA.names[:-6]
    options = {"first": None, "part_size": 12}
    finished = "holds a finished atlas from orthosem 0.1.0.*It is unchanged"
    refuses(folder, finished, first_release_embeddings(), Settings(), **options)
    max(folder.glob("part-*")).unlink()
    unfinished = "holds 1 of an atlas's 2 parts from orthosem 0.1.0.*It is unchanged"
    refuses(folder, unfinished, first_release_embeddings(), Settings(), **options)
