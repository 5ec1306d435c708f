"""The words nearest to a target: as they are, given other words, or given random subspaces."""

from collections.abc import Iterable

import numpy as np

from orthosem import checks
from orthosem.embeddings import Embeddings, Target, check_embeddings
from orthosem.linalg import best, normalise
from orthosem.orthogonality.nearest import RandomSpans, nearest, subspaces
from orthosem.orthogonality.projection import basis, reject
from orthosem.queries.batches import in_batches
from orthosem.queries.results import Ranked, Rankings
from orthosem.queries.targets import Exclude, Targets, resolve_targets, vocabulary

MAX_SUBSPACES = 1000


def _default_d_r(emb: Embeddings) -> int:
    """50, but at most half the words and half the dimensions that a sample of them spans."""
    rows = np.flatnonzero(emb.usable)
    rank = len(basis(emb.vectors[rows[:: max(len(rows) // 200, 1)]]))
    return max(min(50, rank // 2, (len(rows) - 1) // 2), 0)


def _random_spans(emb: Embeddings, n_r: int, d_r: int, seed: int) -> RandomSpans:
    return RandomSpans(vocabulary(emb), n_r, d_r, seed)


def random_spans(emb: Embeddings, n_r: int, d_r: int | None, seed: int) -> RandomSpans:
    """Check the settings of Algorithm 1's random subspaces, and draw them."""
    check_embeddings(emb)
    words, dimensions = int(emb.usable.sum()), emb.vectors.shape[1]
    d_r = emb.derived(_default_d_r) if d_r is None else d_r
    why = f"there are {words} words in {dimensions} dimensions"
    return emb.derived(
        _random_spans,
        checks.whole("n_r", n_r, 1, MAX_SUBSPACES),
        checks.whole("d_r", d_r, 0, min(words, dimensions) - 1, why),
        checks.whole("seed", seed),
    )


def neighbour_lists(
    emb: Embeddings,
    targets: Iterable[Target],
    k: int = 10,
    given: Target | Iterable[Target] = (),
    exclude: Exclude = "variants",
) -> Rankings:
    """:func:`~orthosem.neighbours` for each target: the same answers, sooner."""
    check_embeddings(emb)
    k, span, words = checks.whole("k", k, 1), basis(emb.lookup(given)), vocabulary(emb)
    spans = subspaces(words, [span])

    def answer(batch: Targets) -> list[Ranked]:
        found, rankings = [], nearest(words, spans, batch.vectors, k, batch.excluded)
        lefts = normalise(reject(batch.vectors, span))
        for name, left, (rows, _) in zip(batch.names, lefts, rankings, strict=True):
            if not left.any():
                raise ValueError(f"{name!r} lies in the span of what is given, so nothing is left")
            cosines = (normalise(reject(emb.vectors[rows], span)) @ left).clip(-1, 1)  # in float64
            order = best(cosines.round(12), k)
            found.append(Ranked(((emb.words[rows[i]], cosines[i]) for i in order), target=name))
        return found

    return Rankings(in_batches(answer, emb, targets, exclude, "Neighbours"))


def neighbours(
    emb: Embeddings,
    target: Target,
    k: int = 10,
    given: Target | Iterable[Target] = (),
    exclude: Exclude = "variants",
) -> Ranked:
    """The words whose cosine with the target is greatest, once ``given`` is projected out.

    Args:
        emb: The vocabulary to search.
        target: A word, a vector, or any text if ``emb`` has an encoder.
        k: How many words to return, if there are as many.
        given: Words or vectors to condition on. A word in their span has no cosine and is left out.
        exclude: Which words may not answer: ``"variants"``, ``"paper"``, ``"self"`` or a list.

    Returns:
        ``[(word, cosine)]``, best first.

    Example:
        >>> emb = Embeddings(["a", "b", "c", "up"], [[3, 1, 0], [3, 0, 1], [0, 1, 0], [1, 0, 0]])
        >>> neighbours(emb, "a", k=1, given=["up"])
        [('c', 1.0)]
    """
    return neighbour_lists(emb, [target], k, given, exclude)[0]


def projected_neighbours(
    emb: Embeddings,
    target: Target,
    k: int = 10,
    n_r: int = 10,
    d_r: int | None = None,
    seed: int = 0,
    exclude: Exclude = "variants",
) -> Ranked:
    """The first stage of Algorithm 1: the nearest words, on average, given random subspaces.

    The arguments are those of :func:`~orthosem.markov_boundary`, with no limit on ``k``.

    Returns:
        ``[(word, mean cosine)]``, best first.
    """
    k, spans = checks.whole("k", k, 1), random_spans(emb, n_r, d_r, seed)
    [name], vectors, excluded = resolve_targets(emb, [target], exclude)
    [(rows, cosines)] = spans.nearest(vectors, k, excluded)
    return Ranked(zip([emb.words[row] for row in rows], cosines, strict=True), "mean cosine", name)
