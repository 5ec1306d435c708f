"""The atlas: a sample of the Brown words, against asking for each word in turn."""

import tempfile
from pathlib import Path

import pandas as pd
from timing import product_seconds, report, seconds

import orthosem
from orthosem.atlas.build import build_atlas

WORDS, SINGLY = 4096, 100

emb = orthosem.clip_brown()


def one_by_one() -> None:
    for word in emb.words[: WORDS : WORDS // SINGLY][:SINGLY]:
        orthosem.neighbours(emb, word)
        orthosem.markov_boundary(emb, word)
        orthosem.explain(emb, word)
        orthosem.grow_shrink(emb, word)
        orthosem.senses(emb, word)


with tempfile.TemporaryDirectory() as scratch:
    build_atlas(emb, Path(scratch, "warm-up"), first=1)

    def build() -> None:
        build_atlas(emb, Path(scratch, "atlas"), first=WORDS)

    ours, theirs = seconds(build, 1) / WORDS, seconds(one_by_one, 1) / SINGLY
    report(f"Atlas, a word (mean of {WORDS:,})", ours, "The five queries, word by word", theirs)
    # One product for the neighbours, twelve for Algorithm 1, and one more than grow-shrink finds.
    rows = 14 + pd.read_parquet(Path(scratch, "atlas")).tested_boundary.map(len).mean()
    limit = rows * product_seconds(emb.unit)
    report(f"Atlas, a word (mean of {WORDS:,})", ours, "its matrix products alone, in BLAS", limit)
    report("Atlas, finding that it is finished", seconds(build))
