"""Small penalised fits that use none of the cards' closed forms."""

from itertools import product

import numpy as np


def ridge(design, response, penalty):
    """Ridge as plain least squares on extra rows. A matrix of responses gives a column of weights for each."""
    columns = design.shape[1]
    rows = np.vstack([design, np.sqrt(penalty) * np.eye(columns)])
    return np.linalg.pinv(rows)[:, : len(design)] @ response


def loss(design, response, weights, l1, l2=0.0):
    return np.sum((response - design @ weights) ** 2) + l1 * np.abs(weights).sum() + l2 * np.sum(weights**2)


def elastic_net(design, response, l1, l2=0.0):
    """The exact minimiser for a few columns: the loss is quadratic for each pattern of signs, so try them all."""
    candidates = []
    for pattern in product([0, 1, -1], repeat=design.shape[1]):
        signs = np.array(pattern)
        kept = design * np.abs(signs)
        curvature = kept.T @ kept + l2 * np.diag(np.abs(signs))
        candidates.append(np.abs(signs) * np.linalg.lstsq(curvature, kept.T @ response - l1 / 2 * signs)[0])
    return min(candidates, key=lambda weights: loss(design, response, weights, l1, l2))


def design_with(gram):
    """A square design with this Gram matrix."""
    return np.linalg.cholesky(np.array(gram, dtype=float)).T
