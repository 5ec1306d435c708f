"""Analogy questions, as Google, BATS and spreadsheets write them."""

import itertools
import re
from collections.abc import Sequence
from operator import itemgetter
from statistics import mode
from typing import Any

from orthosem.sources.files import tables
from orthosem.sources.files.columns import clean_word, column_kind, column_names, named_columns
from orthosem.sources.files.opening import File, lines, notice, opened

_TERM = re.compile(r"(word|term|w)[ _]?[1-4a-d]|source|target|answers?|expected|gold")
_MARKS = re.compile('[\t;,":#]')
_SECTION = re.compile(r"type|section|category|relation")


def _rows(stream: Any, encoding: str | None) -> list[tuple[int, str, str, Sequence[str]]]:
    """The line, section, separator and cells of each row."""
    rows: list[tuple[int, str, str, Sequence[str]]] = []
    section = "questions"
    if records := tables.records(stream, encoding):
        return [(n, section, "", [clean_word(n, cell) for cell in row]) for n, row in records]
    for n, line in tables.preview(lines(stream, encoding))[1]:
        line = (line if line.isascii() else clean_word(n, line)).strip(" ").rstrip(",; \t")
        if line and not _MARKS.search(line):
            rows.append((n, section, " ", tuple(line.split())))
        elif line.startswith(":"):
            section = line.strip(": \t") or section
        elif line.strip("#") and not line.startswith("# "):
            line = re.sub("::?", "\t", line) if "::" in line else line
            separator = max("\t;,", key=lambda s: min(line.count(s), 3))
            separator = separator if separator in line else " "
            _, row = next(tables.split(iter([(n, line)]), separator))
            rows.append((n, section, separator, [cell.strip() for cell in row]))
    return rows


def _is_header(path: File, row: Sequence[str]) -> bool:
    names = [cell.lower() for cell in row]
    letters = {*"abcd"} <= {*names} and re.search(r"(?i)\.[ct]sv", str(path))
    return bool(letters) or sum(map(bool, map(_TERM.fullmatch, names))) >= min(len(row), 3) > 1


def _terms(names: list[str], rows: list[Sequence[str]]) -> list[int]:
    """The columns so headed; else those of text, less one of five that names the section."""
    headed = [j for j, name in enumerate(names) if _TERM.fullmatch(name) or name in [*"abcd"]]
    headed.sort(key=lambda j: names[j][-1] if re.search(r"[1-4a-c]$|ce$", names[j]) else "z")
    if len(headed) in (2, 4) or len(names) in (2, 4):
        return headed if len(headed) in (2, 4) else [*range(len(names))]
    cells = [{row[j] for row in rows if len(row) > j} for j in range(len(names))]
    sizes = {j: len(found) for j, found in enumerate(cells) if column_kind([*found]) == "text"}
    return [j for j in sizes if len(sizes) != 5 or sizes[j] > min(sizes.values())]


def _with_answers(a: str, b: str, c: str, d: str) -> tuple[str, ...]:
    if "/" not in b + d:
        return a, b, c, d
    bs, ds = ([word.strip() for word in x.split("/") if word.strip()] or [x] for x in (b, d))
    return a, bs[0], c, *ds


def read_questions(
    path: File, *, columns: Any = None, encoding: str | None = None
) -> dict[str, list[tuple[str, ...]]]:
    """Read analogy questions, as ``{section: [(a, b, c, d)]}``: a is to b as c is to d.

    Further accepted answers, written ``puppy/pup``, follow d in the tuple. In a file of pairs,
    each pair is asked against every other. ``columns`` chooses the two or four columns of a wider
    table, and ``encoding`` is as for :func:`~orthosem.load`.
    """
    sections: dict[str, list[Any]] = {}
    with opened(path) as stream:
        rows = _rows(stream, encoding)
        shapes = [(separator, len(row)) for _, _, separator, row in rows[:400]]
        heads = [i for i, (n, _, _, row) in enumerate(rows[:10]) if not n or _is_header(path, row)]
        start = heads[0] + 1 if heads else len(rows) and shapes.index(mode(shapes))
        if titles := [str(row[0]) for row in rows[: start - bool(heads)]]:
            notice(path, f"line {', '.join(titles)} is left out, as a title")
        if not (body := rows[start:]):
            raise ValueError("there are no questions in it")
        names = [name.lower() for name in rows[start - 1][3]] if heads else [""] * len(body[0][3])
        places = named_columns(columns, names) if columns else _terms(names, [r[3] for r in body])
        kinds = [j for j, name in enumerate(names) if _SECTION.fullmatch(name)]
        pick, last = itemgetter(*places or [0]), max(places, default=0)
        for n, section, _, row in body:
            if len(places) not in (2, 4) or not last < len(row) <= len(names) or "" in pick(row):
                raise ValueError(
                    f"line {n}: a question is four words, or a pair, not {column_names(row)}; "
                    "put tabs between phrases, or choose among the cells with columns"
                )
            section = "".join(row[kinds[0] :][:1]) if kinds else section
            sections.setdefault(section, []).append(pick(row))
        if len(places) == 2:
            if not 0 < sum(len(pairs) * (len(pairs) - 1) for pairs in sections.values()) <= 10**6:
                raise ValueError("its pairs must make from 2 to 1,000,000 questions")
            for name, pairs in sections.items():
                sections[name] = [ab + cd for ab, cd in itertools.permutations(pairs, 2)]
    return {name: [_with_answers(*words) for words in asked] for name, asked in sections.items()}
