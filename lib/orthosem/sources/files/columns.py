"""The rule that says which columns of a table hold the words, and which the vectors."""

import itertools
import re
import unicodedata
from collections.abc import Sequence
from operator import itemgetter
from statistics import mode
from typing import Any

import numpy as np

from orthosem.sources.files.numbers import COMMA, Vectors, gather, kind, parse, unpack, whole
from orthosem.sources.files.opening import ENCODING, File, escape_bytes, first_few, notice
from orthosem.sources.files.tables import EXTRAS, INDEX, NAMES, WORDS, Table

_GLUED = re.compile(r"([,;|]-?\d[\d.]*|[\s:]-?\d*\.\d+)([eE][-+]?\d+)?$")


def clean_word(line: int, cell: Any) -> str:
    """A word from a list or a spreadsheet, trimmed, with plain spaces and whole letters."""
    if not (word := str(cell)).isascii() and escape_bytes(word) != word:
        raise ValueError(f"line {line}: {escape_bytes(word)[:40]!r} {ENCODING}")
    return unicodedata.normalize("NFC", word).replace("\xa0", " ").strip(" \t\r\n\0\ufeff\u200b")


def column_names(names: Sequence[str], places: Sequence[int] = ()) -> str:
    """Columns, for a message."""
    return first_few([names[j] or str(j + 1) for j in places or range(len(names))], 6)


def named_columns(chosen: Any, names: list[str]) -> list[int]:
    """The places of the columns that the user named, as in ``["x", "y"]`` or ``"x,3..9"``."""
    known = {str(j + 1): j for j in range(len(names))} | {n: j for j, n in enumerate(names) if n}
    asked = chosen.split(",") if isinstance(chosen, str) else np.ravel(chosen).tolist() or [""]
    spans = [
        [known.get(end.strip(), -1) for end in str(span).lower().split("..")] for span in asked
    ]
    if min(map(min, spans)) < 0:
        raise ValueError(f"there is no column {chosen!r}; the columns are {column_names(names)}")
    return [j for span in spans for j in range(min(span), max(span) + 1)]


def column_kind(column: Sequence[str]) -> str:
    """The kind of most of a column's cells."""
    return mode([kind(cell) for cell in column if cell] or [""])


def word_column(table: Table, chosen: Any) -> int | None:
    """The column that is chosen or headed as words; else the text that varies most, or an id."""
    names, columns, _ = table
    if chosen is not None:
        return named_columns([chosen], names)[0]
    if headed := [j for j, name in enumerate(names) if WORDS.fullmatch(name)]:
        return min(headed, key=lambda j: (WORDS.pattern + names[j]).index(names[j]))
    ids = [j for j, name in enumerate(names) if re.search(r"(\b|_)(id|key)$", name)]
    texts = [j for j, column in enumerate(columns) if column_kind(column) == "text"]
    classes = [j for j in texts if names[j] and 3 * len({*columns[j]}) <= 2 * len(columns[j])]
    ranks = {j: (j not in ids, len({*columns[j]}), bool(NAMES.fullmatch(names[j]))) for j in texts}
    best = [j for j in texts if ranks[j] == max(ranks.values()) and j not in classes] or ids[:1]
    if texts and len(names) > 1 and len(best) != 1:
        raise ValueError(
            f"choose the words among the columns {column_names(names)} with word_column"
        )
    return best[0] if best else None


def is_total(word: str, rows: np.ndarray) -> bool:
    """Whether the last of the rows, which is called ``word``, adds up the others."""
    named = re.fullmatch(r"(?i)((grand )?totals?|sum|summe|gesamt|all):?", word) and len(rows) > 2
    return bool(named) and np.allclose(rows[-1], rows[:-1].sum(axis=0, dtype=float), 1e-3, 1e-2)


def _are_names(first: list[str], last: list[str]) -> bool:
    """Whether numbers are names, such as 007 or nan: neither a count of rows nor coordinates."""
    if others := [cell for cell in first if not whole([cell])]:
        return all(map(str.isalpha, others))
    return len({*first}) == len(first) and first[:2] != ["0", "1"] and not whole(last)


def _coordinates(path: File, table: Table, word: int | None, labelled: bool) -> list[int]:
    """The one column of lists, else the run such as dim1, dim2, else the columns of numbers."""
    names, columns, _ = table
    kinds = ["" if j == word else column_kind(column) for j, column in enumerate(columns)]
    lists = [j for j, found in enumerate(kinds) if found == "list"]
    numbers = [j for j, found in enumerate(kinds) if found == "number"]
    index = [j for j in numbers if INDEX.fullmatch(names[j]) and whole(columns[j])]
    numbers = [j for j in numbers if j not in (index if any(names) else index[: word == 1])]
    found = [j for j in numbers if not EXTRAS.fullmatch(names[j])]
    stems = [re.sub(r"\d+|^[xyz]$", "0", name) for name in names]
    stem = mode([stems[j] for j in found] or [""])
    run = [j for j in range(len(names)) if stems[j] == stem and j != word]
    counts = [j for j in found if whole(columns[j]) and "0" not in columns[j]]
    counts = [j for j in counts if max(map(float, columns[j])) > 9]
    if len(lists) == 1 and (any(names) or "[" in columns[lists[0]][0] or not found):
        found = lists
    elif not lists and "0" in stem and len(run) > max(len(found) / 2, 1):
        found = run
    elif lists or (counts and not all(whole(columns[j]) for j in found)):
        unclear = column_names(names, lists + found if lists else counts)
        raise ValueError(f"column {unclear} may or may not hold coordinates; choose with columns")
    elif not found:
        raise ValueError("there are no vectors in it: no column holds coordinates")
    mixed, spare = len({stems[j] for j in found}) > 1, sorted({*numbers} - {*found})
    if mixed and word is None and not labelled:
        raise ValueError(
            f"no column holds words; if {column_names(names)} are words, transpose the table"
        )
    if mixed or spare:
        without = f", without {column_names(names, spare)}" if spare else ""
        notice(
            path,
            f"vectors are read from {column_names(names, found)}{without}; choose with columns",
        )
    return found


def read_vectors(
    path: File, table: Table, labelled: bool, limit: int | None, word: Any, chosen: Any
) -> Vectors:
    """The words and vectors of a table, in the columns that the user or the rule chooses."""
    names, columns, rows = table
    if not columns[0]:
        raise ValueError("there are no vectors in it")
    at = word_column(table, word)
    if labelled:
        at = at if at is not None and column_kind(columns[at]) == "text" else None
    elif at is None and len(names) > 1 and _are_names(columns[0], columns[-1]):
        at = 0
    if at is not None and not any(names) and all(map(_GLUED.search, columns[at])) and not word:
        raise ValueError(f"the separators are mixed: {columns[at][0][:40]!r} holds a coordinate")
    places = named_columns(chosen, names) if chosen else _coordinates(path, table, at, labelled)
    packed, last = [column_kind(columns[j]) for j in places[:2]] == ["list"], max(*places, at or 0)
    cells = [] if packed else [cell for j in places for cell in columns[j]]
    commas, minus = list(filter(COMMA.fullmatch, cells)), "−" in "".join(cells)
    decimal_comma = len(commas) > sum("." in cell for cell in cells)
    if decimal_comma and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in commas):
        raise ValueError(f"the comma of {commas[0]!r} may mark decimals or thousands; use points")

    pick = itemgetter(*places, 0)  # the spare cell makes it a tuple even for one coordinate

    def read(line: int, row: list[Any]) -> tuple[int, str, Any]:
        name = clean_word(line, row[at]) if at is not None and at < len(row) else ""
        if len(row) <= last or any(map(str.strip, row[len(names) :])):
            raise ValueError(f"line {line}: {name[:40]!r} has {len(row)} cells, not {len(names)}")
        found = unpack(row[places[0]]) if packed else pick(row)[:-1]
        if decimal_comma and (pointed := [cell for cell in found if "." in cell]):
            raise ValueError(f"line {line}: {pointed[0]!r} has a point, but others decimal commas")
        if decimal_comma or minus:
            found = [cell.replace(",", ".").replace("−", "-") for cell in found]
        return line, name, found

    rows = (row for row in rows if any(not isinstance(c, str) or c.strip() for c in row[1]))
    body = itertools.starmap(read, itertools.islice(rows, limit))
    first = list(itertools.islice(body, 12))
    width = mode([len(found) for _, _, found in first if len(found)] or [1])
    words, matrix = gather(itertools.chain(first, body), width, lambda block: parse(block, width))
    if is_total(words[-1], matrix):
        notice(path, "the row of totals is left out")
        words, matrix = words[:-1], matrix[:-1]
    return Vectors(None if at is None else words, matrix)
