"""Any table as headings and rows: delimited text, JSON, JSON Lines or Parquet."""

import csv
import io
import itertools
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from orthosem.sources.files.numbers import NUMERIC, kind, whole
from orthosem.sources.files.opening import File, Lines, lines, notice

#: A line number and its cells. Headings that the format itself provides have the number 0.
Row = tuple[int, list[Any]]

WORDS = re.compile(r"(word|token|term|phrase|text|lemma|vocab)s?", re.I)
NAMES = re.compile(r"(name|title|sentence|label)s?")
INDEX = re.compile(r"|#|unnamed: 0.*|__index.*|(\w+[_ ])?(index|id)|idx|row|n[or]\.?", re.I)
EXTRAS = re.compile(r"(\w+[_ ])?(count|freq|frequency|rank|cluster|class|label|category|tokens)")
_HEADING = re.compile("|".join(names.pattern for names in (WORDS, NAMES, INDEX, EXTRAS)), re.I)

_HINT = re.compile(r"sep=.|```\w*")
_TAB_CELL = re.compile(r'\t(?: *"((?:[^"]|"")+)" *(?=\t|$)|([^\t]*))')


class Table(NamedTuple):
    """A table without its title. Its first rows decide how all are read."""

    names: list[str]  # the headings in lower case, blank where there is none
    columns: list[list[str]]  # the cells of the first rows
    rows: Iterator[Row]


def preview(text: Lines) -> tuple[list[str], Lines]:
    """The first lines that are not blank, and all the lines, without a fence or Excel's hint."""
    text = (row for row in text if not _HINT.fullmatch(row[1]))
    top = list(itertools.islice(text, 12))
    top += itertools.islice(text, min(400, 500_000 // sum([1, *(len(line) for _, line in top)])))
    return [line for _, line in top if line.strip()], itertools.chain(top, text)


def split(text: Lines, separator: str) -> Iterator[Row]:
    """The rows of delimited text. In TSV, a quote that encloses no whole cell is part of a word."""
    for number, line in text:
        if '"' not in line or (line.startswith('"' + separator) and line.count('"') == 1):
            yield number, line.split(separator.strip(" ") or None)
        elif separator == "\t" and ("\t" in line or line[0] != '"' or line.count('"') % 2 == 0):
            yield number, [a.replace('""', '"') or b for a, b in _TAB_CELL.findall("\t" + line)]
        else:
            source = (more.rstrip(" ") + "\n" for _, more in itertools.chain([(0, line)], text))
            reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                yield number, next(reader)
            except csv.Error as error:
                raise ValueError(f"line {number}: a quote is not closed ({error})") from None


def find_separator(top: list[str], candidates: str = "\t;|,") -> str:
    """Of those that divide most of the first lines, the one that sets numbers apart most often."""
    scores = {}
    for separator in filter("".join(top).count, candidates):
        rows: list[list[str]] = []
        with suppress(ValueError):  # the lines may end inside a quote
            rows.extend(row for _, row in split(enumerate(top), separator))
        divided = [
            row for row in rows if row[1:] and (row[0] or row[1][:1] != " ")
        ]  # GloVe has the word ","
        if 2 * len(divided) > len(rows) - any(len(row) > 2 for row in divided):
            numbers = sum(not NUMERIC.isdisjoint(map(kind, row)) for row in divided)
            scores[separator] = numbers, len(divided)
    return max(scores, key=scores.__getitem__, default="")


def _json(text: Lines, by_line: bool) -> Iterator[Row]:
    parts = (line for _, line in text if line.strip()[:2] not in ("", "``", "//"))
    data: Any = map(json.loads, parts) if by_line else json.loads("\n".join(parts))
    if isinstance(data, dict) and isinstance(data.get("model"), dict):  # a tokenizer.json
        vocab = data["model"].get("vocab", {})
        vocab = {t: i for i, (t, _) in enumerate(vocab)} if isinstance(vocab, list) else vocab
        data = vocab | {token["content"]: token["id"] for token in data.get("added_tokens", [])}
    if isinstance(data, dict):  # whole columns, a map from rows, a map from words, or one record
        values = {k: [*v.values()] if isinstance(v, dict) else v for k, v in data.items()}
        lists = {k: v for k, v in values.items() if isinstance(v, list) and v}
        if any(isinstance(v[0], str | list) for v in lists.values()):
            data = [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
        elif all(k.isdecimal() and isinstance(v, str) for k, v in values.items()):
            data = [{"word": word, "row": row} for row, word in values.items()]
        elif not any(isinstance(v, str) for v in values.values()):
            data = [{"word": k, "value" if lists else "row": v} for k, v in values.items()]
    for number, record in enumerate([data] if isinstance(data, dict) else data, 1):
        if isinstance(record, list) and any(isinstance(cell, str) for cell in record[:2]):
            raise ValueError(f"line {number}: a record needs names, as in {{'word': 'oak'}}")
        if not isinstance(record, dict):
            record = {"vector" if isinstance(record, list) else "word": record}
        for name in [name for name, cell in record.items() if isinstance(cell, dict)]:
            record = record.pop(name) | record  # such as a vector database's metadata
        if number == 1:
            yield 0, (names := list(record))
        yield number, ["" if record.get(name) is None else record[name] for name in names]


def _parquet(stream: io.BufferedReader) -> Iterator[Row]:
    from pyarrow.parquet import ParquetFile

    yield 0, (file := ParquetFile(stream)).schema_arrow.names
    batches = ([c.to_numpy(zero_copy_only=False) for c in b] for b in file.iter_batches(4096))
    for number, row in enumerate((row for b in batches for row in zip(*b, strict=True)), 1):
        yield number, ["" if cell is None else cell for cell in row]


def records(stream: io.BufferedReader, encoding: str | None) -> Iterator[Row] | None:
    """The rows of a Parquet or JSON file, or None if it is neither."""
    start = stream.peek().decode(json.detect_encoding(stream.peek()), "ignore")
    start = re.sub(r"\A(```|//).*", "", start)  # as pasted from a page
    if re.match(r'\s*(\{\s*"([^"\\]|\\.)*"\s*:|\[\s*([\[{]|"[^\n]*"\s*[],]|\d+\s*,))', start):
        by_line = re.match(r"\s*\{[^\r\n]*\}\s*[\r\n]\{", start) is not None
        return _json(lines(stream, encoding, longest=-1), by_line)
    return _parquet(stream) if start.startswith("PAR1\x15") else None


def is_header(row: list[str], below: list[str]) -> bool:
    """Whether the row has text above numbers, or numbers its columns as pandas does: ``,0,1``."""
    numbers, under = ([cell for cell in r if kind(cell) in NUMERIC] for r in (row, below))
    if not numbers:
        needed = max(sum(map(bool, below)) - 1, 2 if row[0] else 1)
        return bool(under) and sum(map(bool, row)) >= needed
    if not any(numbers == [str(n + j) for j in range(len(numbers))] for n in (0, 1)):
        return False
    named = INDEX.fullmatch(row[0]) or any(map(WORDS.fullmatch, row))
    if named:
        return len(numbers) > 1 or not row[0]
    return not whole(under) and len(numbers) > (1 if numbers == row else 2 + int(numbers[0]))


def _shown(cell: Any) -> str:
    return str([*cell[:3]]) if isinstance(cell, list | np.ndarray) else str(cell).strip()


def _headings(top: list[list[str]], usual: int) -> list[int]:
    """Which rows are headings: those over numbers, else the first full row if it reads as one."""
    if heads := [i for i in range(usual) if is_header(top[i], top[usual])]:
        return heads
    row, below, *_ = *top[usual : usual + 2], []
    capitals = [i for i, cells in enumerate(top) if all(cell[:1].isupper() for cell in cells)]
    named = any(map(_HEADING.fullmatch, filter(None, row))) or (capitals == [usual] and below)
    named = named and NUMERIC.isdisjoint(map(kind, row)) and {*row} & {*below} <= {""}
    return [usual] if named or is_header(row, below) else []


def table(path: File, rows: Iterator[Row], lone: re.Pattern[str] | None, chosen: Any) -> Table:
    """Find the headings. ``lone`` matches that of a single column; ``chosen`` is one, if named."""
    first = list(itertools.islice(rows, 12))
    first += itertools.islice(rows, min(400, 10_000 // max([1, *(len(row) for _, row in first)])))
    places = [i for i, (_, row) in enumerate(first) if any(map(_shown, row))]
    if not (top := [[*map(_shown, first[i][1])] for i in places]):
        raise ValueError("there are no words in it")
    patterns = [tuple(map(kind, row)) for row in top]
    usual = patterns.index(mode(reversed(patterns)))
    width = len(top[usual])
    if any(top[usual][1:]):
        heads = _headings(top, usual)
    else:  # a title stands apart from a single column, or is a comment
        apart = [i for i in range(1, len(top[:4])) if places[i] > i or top[i - 1][0][:2] == "# "]
        heads = [i for i in apart if lone and WORDS.fullmatch(top[i][0])][:1]
        heads = [0] if lone and lone.fullmatch(top[0][0]) else heads
    if not first[0][0] or (isinstance(chosen, str) and not chosen.isdecimal() and not heads):
        heads = [0]
    names: list[str] = []
    if heads:
        head = max(heads, key=lambda i: (any(map(WORDS.fullmatch, top[i])), -i))
        names, start = [name.lower() for name in top[head]], heads[-1] + 1
        if head != heads[-1]:
            notice(path, f"line {first[places[heads[-1]]][0]} is left out, as more headings")
        unnamed = whole(top[usual][:1]) or not any(map(WORDS.fullmatch, names))
        if len(names) == width - 1 and top[usual][-1] and unnamed:
            names.insert(0, "")  # R gives the row names no heading
    else:
        start = next(i for i, p in enumerate(patterns) if len(p) >= width or NUMERIC & {*p})
        if start and not NUMERIC & {*patterns[usual]}:
            notice(path, f"{top[0][0][:40]!r} is left out, as a title")
    names += [""] * (width - len(names))
    columns = [["".join(cells[j : j + 1]) for cells in top[start:]] for j in range(len(names))]
    return Table(names, columns, itertools.chain(first[start and places[start - 1] + 1 :], rows))
