"""The subcommands. Each returns its answer twice: for ``--json``, and as lines of text.

They check what they can before a model is downloaded or a file read.
"""

import itertools
import sys
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import orthosem

Answer = tuple[Any, Iterable[str]]


def _choose(source: dict[str, Any]) -> Any:
    from orthosem.sources.choice import choose

    choice = choose(**source)
    for notice in choice.notices:
        print(f"orthosem: {notice}", file=sys.stderr)
    return choice


def _embeddings(source: dict[str, Any]) -> "orthosem.Embeddings":
    return _choose(source).embeddings


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _fields(found: Any, names: str) -> dict[str, Any]:
    return {name: getattr(found, name) for name in names.split()}


def _columns(pairs: Iterable[tuple[str, float]]) -> list[str]:
    pairs = list(pairs)
    width = max((len(word) for word, _ in pairs), default=0)
    return [f"{word:{width}}  {number:z6.3f}" for word, number in pairs]


def neighbours(
    word: str, *, k: int = 10, given: Sequence[str] = (), exclude: str = "variants", **source: Any
) -> Answer:
    """List the words nearest to a word, optionally given others."""
    found = orthosem.neighbours(_embeddings(source), word, k, given, exclude)
    return [{"word": word, "cosine": cosine} for word, cosine in found], _columns(found)


def boundary(
    word: str,
    *,
    method: str = "algorithm-1",
    level: float | None = None,
    k: int | None = None,
    n_r: int | None = None,
    d_r: int | None = None,
    seed: int | None = None,
    exclude: str = "variants",
    **source: Any,
) -> Answer:
    """Find a word's Markov boundary, with the paper's Algorithm 1 or with grow-shrink.

    Algorithm 1 chooses among K candidates: 10 by default, and at most 16.
    """
    from orthosem import checks
    from orthosem.queries.boundaries import check_candidates

    settings = _given(k=k, n_r=n_r, d_r=d_r, seed=seed)
    if method == "grow-shrink":
        if settings:
            raise ValueError(
                "-k, --n-r, --d-r and --seed are Algorithm 1's; grow-shrink has --level"
            )
        level = checks.between("level", 0.05 if level is None else level, 0, 1)
        tested = orthosem.grow_shrink(_embeddings(source), word, level, exclude)
        lines = _columns(zip(tested.words, tested.partials, strict=True)) or ["(empty)"]
        test = f"threshold {tested.threshold:.3f}, largest outside {tested.largest_outside:.3f}"
        lines.append(f"({'; '.join([test, *tested.caveats])})")
        return vars(tested) | {"complete": tested.complete}, lines
    if level is not None:
        raise ValueError("Algorithm 1 has no test; --level goes with --method grow-shrink")
    check_candidates(k)
    found = orthosem.markov_boundary(_embeddings(source), word, exclude=exclude, **settings)
    return _fields(found, "target words score candidates excluded"), [
        f"boundary    {', '.join(found.words) or '(empty)'}",
        f"S           {found.score:z.5f}",
        f"candidates  {', '.join(found.candidates)}",
        f"excluded    {', '.join(found.excluded) or '(none)'}",
    ]


def explain(
    word: str,
    *,
    k: int = 5,
    given: Sequence[str] = (),
    exclude: str = "variants",
    vocabulary: str = "auto",
    **source: Any,
) -> Answer:
    """Explain a word or phrase by a few distinct, ordinary words, at most 100."""
    from orthosem.queries.explanations import check_size

    check_size(k)
    found = orthosem.explain(_embeddings(source), word, k, exclude, None, given, vocabulary)
    lines = _columns(zip(found.words, found.weights, strict=True))
    return vars(found), [*lines, f"({found.unexplained:.0%} unexplained)"]


def senses(
    word: str, *, exclude: str = "variants", vocabulary: str = "auto", **source: Any
) -> Answer:
    """List the senses of a word, each as a group of its neighbours."""
    found = orthosem.senses(_embeddings(source), word, exclude, vocabulary)
    return found, (f"{i}. {', '.join(words)}" for i, words in enumerate(found, 1))


def analogy(
    a: str,
    b: str,
    c: str,
    *,
    k: int = 5,
    geometry: str = "tempered",
    reference: str = "uniform",
    shortlist: int | None = None,
    ignore_case: bool = False,
    **source: Any,
) -> Answer:
    """Complete an analogy: A is to B as C is to what?"""
    from orthosem import checks

    checks.whole("k", k, 1)
    emb, family, _ = _choose(source)
    found = orthosem.analogy(family or emb, a, b, c, geometry, k, reference, shortlist, ignore_case)
    return [{"word": word, "score": score} for word, score in found], _columns(found)


def atlas(
    folder: Path,
    *,
    k: int | None = None,
    n_r: int | None = None,
    d_r: int | None = None,
    seed: int | None = None,
    exclude: str = "variants",
    explain_k: int = 5,
    level: float | None = None,
    vocabulary: str = "auto",
    first: int | None = None,
    part_size: int = 512,
    scheduler: str | None = None,
    **source: Any,
) -> Answer:
    """Write every word's neighbours, boundaries, explanation and senses into Parquet files.

    Name a new folder, or an unfinished atlas to resume. Each word gets K neighbours and K
    candidates: 10 by default, and at most 16.
    """
    from orthosem.queries.boundaries import check_candidates

    check_candidates(k)
    emb, options = _embeddings(source), _given(n_r=n_r, d_r=d_r, seed=seed, level=level)
    settings = orthosem.Settings(
        k, exclude=exclude, explain_k=explain_k, vocabulary=vocabulary, **options
    )
    parts = orthosem.build_atlas(
        emb, folder, settings, first=first, part_size=part_size, scheduler=scheduler
    )
    words = len(emb.words[:first])
    summary = {"folder": str(folder), "words": words, "parts": len(parts)}
    return summary, [f"{folder} holds the atlas of {words:,} words"]


def explore(folder: Path, *, output: Path, **source: Any) -> Answer:
    """Write an atlas's explorer: a folder of static files, with an index.html to open.

    Name the atlas's embeddings (--model clip for Brown's), and the page computes.
    """
    from orthosem.atlas.explorer.site import write_site

    emb, page = _embeddings(source) if source else None, output / "index.html"
    words, rows = write_site(folder.expanduser(), output.expanduser(), emb)
    lines = [f"{page} shows the atlas of {words:,} words"]
    lines += [f"The atlas is unfinished: it lacks {rows - words:,} words"] * (words < rows)
    lines += ["With --vectors or --model it would also compute"] * (not source)
    return {"page": str(page), "words": words, "computes": bool(source)}, lines


def chapter(name: str, settings: Sequence[str], *, output: Path | None = None) -> Answer:
    """Run a chapter of the book with your own parameters, into a notebook and an HTML page.

    Without --output, they go into a new folder here.
    """
    if not (find_spec("papermill") and find_spec("jupyter_book")):
        raise ValueError('running a chapter needs the book extra: pip install ".[book]" in a clone')

    from orthosem.chapters import execute, parameters, render

    found = execute.find(name)
    values = parameters.parse(found, settings)
    names = itertools.chain([found.stem], (f"{found.stem}-{n}" for n in itertools.count(2)))
    folder = output or next(path for path in map(Path, names) if not path.exists())
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{folder} is in use; choose a new or empty folder with --output")
    notebook = execute.execute(found, values, folder)
    paths = {"notebook": str(notebook), "html": str(render.render(notebook))}
    return paths, paths.values()


COMMANDS = (neighbours, boundary, explain, senses, analogy, atlas, explore, chapter)
