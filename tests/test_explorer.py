"""``orthosem explore``, and the page that it writes, on small atlases."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from atlases import FIRST_RELEASE, first_release_embeddings
from browser import chromium
from explorers import (
    Explorer,
    check_analogy,
    check_given,
    check_independence,
    check_phone,
    check_stored,
    stored,
)

import orthosem
from orthosem.atlas import workers
from orthosem.atlas.explorer.__main__ import book_words, write_book_explorer
from orthosem.atlas.explorer.site import write_site

ODD = ["<img src=x onerror=f()>", "</script>", "__proto__", "a&b=c#d", "%zz", "茄子", "שלום", "😀"]
ODD += [" the", "two\nlines", "Straße", "İzmir", "null", "long" * 30, "a whole sentence, " * 6]
NAMED = ["oak", "oaks", "elm", "ash", "Ash", "zebra", "can't", "reducer", "nothing"]


@pytest.fixture(scope="module")
def emb():
    """A chain, in which each word depends on the one before, stretched and shifted."""
    rng = np.random.default_rng(0)
    words = NAMED + ODD + [f"w{i}" for i in range(260)]
    vectors = rng.standard_normal((len(words), 64))
    for row in range(1, 60):
        vectors[row] = 0.8 * vectors[row - 1] + 0.6 * vectors[row]
    vectors = vectors * rng.uniform(0.5, 2, 64) + 1
    vectors[words.index("nothing")] = 0
    vectors[words.index("w200")] = 3 * vectors[words.index("w201")]
    return orthosem.Embeddings(words, vectors)


@pytest.fixture(scope="module")
def atlas(emb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    orthosem.build_atlas(emb, folder, first=100, part_size=50)
    return folder


@pytest.fixture(scope="module")
def site(emb, atlas, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    write_site(atlas, folder, emb)
    return folder


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def explorer(browser, site):
    with Explorer(browser, site / "index.html") as explorer:
        explorer.open()
        yield explorer
    assert explorer.is_clean()


def test_the_stored_answers_are_the_librarys_and_words_stay_text(explorer, emb):
    for word in ["oak", "ash", "Ash", *ODD]:
        check_stored(explorer, emb, word)
    assert explorer.page.locator("img").count() == 0


def test_the_computed_answers_are_the_librarys(explorer, emb, site):
    common = stored(site, "searched")["word"]
    assert common == [word for word in emb if word != "nothing"]
    for word, given in ("oak", ["elm"]), ("w60", ["w200", "w201", *ODD[:3]]), (ODD[9], ODD[:9]):
        check_given(explorer, emb, common, word, given, 1e-4)
    check_analogy(explorer, emb, common, "oak", ODD[0], "w9", 1e-4)
    assert check_independence(explorer, emb, "w10", "w12", [], 1e-4)
    assert not check_independence(explorer, emb, "w10", "w12", ["w11"], 1e-4)


def test_a_large_vocabulary_is_searched_in_part(browser, emb, atlas, tmp_path, monkeypatch):
    monkeypatch.setattr("orthosem.atlas.explorer.site.ROOM", 12_000)
    counted = orthosem.Embeddings(emb.words, emb.vectors, counts=range(len(emb)))
    write_site(atlas, tmp_path, counted)
    common = stored(tmp_path, "searched")["word"]
    assert common == emb.words[:-105:-1]
    with Explorer(browser, tmp_path / "index.html") as explorer:
        check_given(explorer, emb, common, "w10", ["w11", "w3"], 0.005)
        assert explorer.panels()["computed"]["words"][0] == "w9"
        assert "among 104 of the 284 words" in explorer.panels()["computed"]["note"]
        check_analogy(explorer, emb, common, "oak", "elm", "w20", 0.005)


def test_the_graph_shows_mutual_ties_and_can_be_walked(explorer, emb):
    boundary = {b.target: b.words for b in orthosem.grow_shrink_many(emb, emb.words[24:84])}
    word = "w15"
    for _ in range(3):
        explorer.open(word=word)
        graph, members = explorer.panels()["tested"], boundary[word]
        assert graph["mutual"] == [other for other in members if word in boundary[other]] != []
        assert graph["ties"] == sum(a in boundary[b] for a in members for b in members)
        explorer.page.locator(".graph a").last.click()
        explorer.shows(f"Answers for {members[-1]}")
        assert explorer.page.evaluate("document.activeElement.className") == "tested"
        word = members[-1]


def test_each_state_has_an_address_and_a_place_in_the_history(explorer):
    page = explorer.page
    explorer.type("a&b=c#d")
    assert explorer.type("Elm", "Given") == "Answers for a&b=c#d, given elm"
    nearest = explorer.panels()["computed"]["words"][0]
    page.locator(".computed .action").first.click()
    explorer.shows(f"Answers for a&b=c#d, given elm, {nearest}")
    page.get_by_label("Remove Elm").click()
    explorer.shows(f"Answers for a&b=c#d, given {nearest}")
    page.get_by_role("link", name="Independent?").click()
    explorer.shows("Type a word into each box.")
    heading, panels = explorer.type("w9", "Second word"), explorer.panels()
    page.reload()
    assert (explorer.status(), explorer.panels()) == (heading, panels)
    for _ in range(4):
        page.go_back()
    explorer.shows("Answers for a&b=c#d, given elm")
    assert page.title().startswith("a&b=c#d")


def test_a_question_without_an_answer_says_why(explorer):
    for text in "constructor", "toString", "<b>x</b>", r"\(x^2\)":
        assert explorer.type(text).startswith(f"“{text}” is not among")
        assert explorer.panels() == {}
    assert explorer.type(" ") == "Type a word to look up."
    assert explorer.type("red car").endswith("encode.") and "a phrase" in explorer.status()
    assert "zero or not finite" in explorer.type("nothing")
    assert "lies in the span" in explorer.open(word="w200", given="w201")
    assert "lies in the span" in explorer.open(ask="independent", a="oak", b="elm", given="elm")
    assert "At most 12" in explorer.open(word="oak", given=[f"w{i}" for i in range(13)])
    assert explorer.open(ask="__proto__") == "Answers for oak"
    assert explorer.open(word="w150").endswith("The atlas has no row for it.")


def test_typing_is_forgiven_and_helped(explorer):
    page = explorer.page
    assert explorer.type("  Can’t ") == "Answers for can't"
    assert explorer.type("ASH") == "Answers for ash"
    assert explorer.type("zerba", "Given").endswith("Did you mean zebra?")
    page.locator("#explorer-status a").click()
    explorer.shows("Answers for ash, given zebra")
    page.get_by_label("Word", exact=True).fill("Oa")
    page.wait_for_selector("option[value=oaks]", state="attached")
    page.evaluate("Math.random = () => 0")
    page.get_by_role("button", name="Random").click()
    explorer.shows("Answers for oak")


def test_the_keyboard_alone_follows_links(explorer):
    page = explorer.page
    explorer.type("w20")
    for tabs in 5, 1:  # past the form; then from where following a link leaves the focus
        word = explorer.panels()["neighbours"]["words"][0]
        for _ in range(tabs):
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        explorer.shows(f"Answers for {word}")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_on_a_phone(browser, site, theme):
    long, sentence = ODD[-2:]
    questions = [
        {"ask": ask, "a": long, "b": sentence, "c": "oak"} for ask in ("independent", "analogy")
    ]
    check_phone(
        browser, site / "index.html", theme, [*questions, {"word": long, "given": sentence}]
    )


def test_a_slow_connection_shows_no_old_answer_and_a_broken_one_can_be_tried_again(explorer):
    page, held = explorer.page, []
    page.route("**/searched.js*", lambda route: held.append(route))
    page.get_by_label("Given").fill("elm")
    page.keyboard.press("Enter")
    assert page.locator("#explorer-status").text_content().startswith("Loading")
    assert explorer.panels() == {}
    while not held:
        page.wait_for_timeout(10)
    page.route("**/searched.js*", lambda route: route.abort("aborted"))
    held[0].abort("aborted")
    assert "Check your connection" in explorer.status()
    page.unroute("**/searched.js*")
    page.get_by_role("link", name="try again").click()
    explorer.shows("Answers for oak, given elm")


@pytest.mark.parametrize("computes", [False, True])
def test_an_atlas_of_the_first_release_opens_whole(browser, tmp_path, computes):
    emb = first_release_embeddings()
    assert write_site(FIRST_RELEASE, tmp_path, emb if computes else None) == (24, 24)
    with Explorer(browser, tmp_path / "index.html") as explorer:
        explorer.open()
        for row in pd.read_parquet(FIRST_RELEASE).iloc[:: 1 + 11 * computes].itertuples():
            explorer.type(row.word)
            shown = {name: panel["words"] for name, panel in explorer.panels().items()}
            names = "neighbours", "explanation", "candidates", "boundary"
            assert shown == {name: list(getattr(row, name)) for name in names}
        assert ("without vectors" in explorer.open(word="ant", given="bee")) != computes
        assert explorer.is_clean()


def test_words_of_another_vocabulary_are_not_links(browser, emb, tmp_path):
    other = orthosem.Embeddings(["red", "green", "blue"], emb.vectors[1:4])
    orthosem.build_atlas(emb, tmp_path / "atlas", orthosem.Settings(vocabulary=other), first=1)
    write_site(tmp_path / "atlas", tmp_path / "site")
    with Explorer(browser, tmp_path / "site/index.html") as explorer:
        explorer.open()
        explanation = explorer.panels()["explanation"]
        assert "red" in explanation["words"] and explanation["links"] == []


def test_the_command(command, emb, atlas, tmp_path, monkeypatch):
    monkeypatch.setattr("orthosem.cli.commands._embeddings", lambda _: emb)
    folder, site = shutil.copytree(atlas, tmp_path / "atlas"), tmp_path / "site"
    status, out, _ = command("explore", folder, "--output", site, "--vectors", "v.txt", "--json")
    expected = {"page": str(site / "index.html"), "words": 100, "computes": True}
    assert (status, json.loads(out)) == (0, expected)
    max(folder.glob("part-*")).unlink()
    assert "unfinished: it lacks 50 words" in command("explore", folder, "--output", site)[1]
    assert not list(site.glob("explorer-data/plain*"))


def test_other_files_and_other_vectors_are_refused(emb, atlas, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    moved = orthosem.Embeddings(emb.words, emb.vectors + 0.1)
    for message, *arguments in [
        ("holds other files", atlas, tmp_path),
        ("is in the atlas", atlas, atlas / "site"),
        ("holds no atlas", tmp_path / "none", tmp_path / "site"),
        ("other vectors", atlas, tmp_path / "site", moved),
        ("other vectors", atlas, tmp_path / "site", first_release_embeddings()),
    ]:
        with pytest.raises(ValueError, match=message):
            write_site(*arguments)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_books_atlas_is_built_once_and_its_examples_are_added(tmp_path, monkeypatch):
    assert {"eggplant", "giraffe", "smoothie"} <= set(book_words())
    monkeypatch.setenv("ORTHOSEM_CACHE", str(tmp_path))
    small = first_release_embeddings()
    small.encoder = lambda texts: np.ones((len(texts), 12))
    runs, run = [], workers.on_this_machine
    monkeypatch.setattr(workers, "on_this_machine", lambda *a: runs.append(a) or run(*a))
    for _ in range(2):
        write_book_explorer(small, ["ant", "giraffe"], tmp_path / "html")
    assert len(runs) == 1
    assert stored(tmp_path / "html", "common") == [*small, "giraffe"]
    assert stored(tmp_path / "html", "searched")["word"] == small.words
