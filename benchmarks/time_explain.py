"""Explanations, against SpLiCE's lasso on the same dictionary and vectors; and senses."""

import numpy as np
from sklearn.linear_model import Lasso
from timing import report, seconds

import orthosem
from orthosem.linalg import normalise
from orthosem.queries.dictionary import dictionary

if __name__ == "__main__":
    emb = orthosem.clip_brown()
    rows, unit = dictionary(emb).rows, dictionary(emb).emb.unit
    others = np.random.default_rng(2027).permutation(np.setdiff1d(range(len(emb)), rows))[:2048]
    words = [emb.words[row] for row in others]

    centred = normalise(unit - unit[rows].mean(axis=0), np.float32)
    model = Lasso(0.25 / 1024, positive=True, fit_intercept=False, copy_X=False)
    atoms = centred[rows].T
    lasso = seconds(lambda: [model.fit(atoms, centred[row]) for row in others[:20]]) / 20
    single = seconds(lambda: [orthosem.explain(emb, word) for word in words[:100]]) / 100
    batch = seconds(lambda: orthosem.explanations(emb, words)) / len(words)
    senses = seconds(lambda: orthosem.sense_lists(emb, words)) / len(words)

    report("`explain`, one word", single, "scikit-learn's lasso", lasso)
    report("`explanations`, a word in a batch", batch, "scikit-learn's lasso", lasso)
    report("`sense_lists`, a word in a batch", senses)
