"""Compute an atlas, or finish one that was interrupted."""

from contextlib import closing
from pathlib import Path

from orthosem import checks
from orthosem.atlas import workers
from orthosem.atlas.entries import Settings
from orthosem.atlas.parts import Parts
from orthosem.atlas.record import describe
from orthosem.embeddings import Embeddings
from orthosem.progress import progress

PART_SIZE = 512


def build_atlas(
    emb: Embeddings,
    folder: str | Path,
    settings: Settings | None = None,
    *,
    first: int | None = None,
    part_size: int = PART_SIZE,
    scheduler: str | None = None,
) -> list[Path]:
    """Write every word's neighbours, boundaries, explanation and senses into ``folder``.

    Finished parts are kept, so the same call resumes an interrupted one.
    ``pandas.read_parquet(folder)`` opens the result.

    Args:
        emb: The vocabulary.
        folder: A new or empty folder, or one that holds parts of this very atlas.
        settings: A :class:`~orthosem.Settings`, if not the defaults.
        first: Answer for this many words only. All words still serve as answers.
        part_size: Words in each file, at most 4,096.
        scheduler: The address of a Dask scheduler whose workers are to do the computing.

    Returns:
        The paths of the parts, in the vocabulary's order.
    """
    settings = checks.instance("settings", settings or Settings(), Settings).resolved(emb)
    words = emb.words if first is None else emb.words[: checks.whole("first", first, 1)]
    size = checks.whole("part_size", part_size, 1, 4096)
    pieces = [words[start : start + size] for start in range(0, len(words), size)]
    record = describe(emb, settings) | {"rows": len(words), "part_size": size}
    parts = Parts(Path(folder).expanduser(), record, len(pieces))
    with parts.claimed() as missing:
        if jobs := {number: pieces[number] for number in missing}:
            results = (
                workers.on_this_machine(emb, jobs, settings)
                if scheduler is None
                else workers.on_cluster(emb, jobs, settings, checks.text("scheduler", scheduler))
            )
            label = "Atlas" if len(jobs) == len(pieces) else "Atlas, resumed"
            total = sum(map(len, jobs.values()))
            with closing(results), progress(label, total, quiet_below=PART_SIZE) as advance:
                for number, table in results:
                    parts.write(number, table)
                    advance(len(table))
    return parts.paths
