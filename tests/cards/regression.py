"""Fits and exact averages that the tests of the regression deck share."""

import numpy as np

INPUTS = np.array([1.0, 2.0, 3.0])
RESPONSES = np.array([1.0, 2.0, 2.0])


def line(inputs):
    return np.vander(np.asarray(inputs, dtype=float), 2, increasing=True)


def design(rows, columns):
    """A random design of full rank, whose first column is the intercept."""
    x = np.random.default_rng(0).normal(size=(int(rows), int(columns)))
    x[:, 0] = 1
    return x


def with_gram(gram):
    return np.linalg.cholesky(np.array(gram, dtype=float)).T


def orthogonal_columns(squared_lengths):
    return np.linalg.qr(design(7, len(squared_lengths)))[0] * np.sqrt(squared_lengths)


def fit(x, y):
    return np.linalg.lstsq(x, np.asarray(y, dtype=float))[0]


def residuals(x, y):
    return y - x @ fit(x, y)


def rss(x, y):
    return np.sum(residuals(x, y) ** 2, axis=0)


def hat(x):
    """Column i holds the fitted values when response i is 1 and the rest are 0."""
    return x @ fit(x, np.eye(len(x)))


def ridge(x, y, penalty):
    """Ridge as least squares on extra rows, which avoids the closed form under test."""
    padding = np.zeros((x.shape[1], *np.shape(y)[1:]))
    return fit(np.vstack([x, np.sqrt(penalty) * np.eye(x.shape[1])]), np.concatenate([y, padding]))


def noise(rows, variance):
    """Equally likely noise vectors, as columns, with exactly mean zero and covariance `variance` times I."""
    rows = int(rows)
    return np.sqrt(rows * variance) * np.hstack([np.eye(rows), -np.eye(rows)])


def mean_rss(rows, columns, variance=1.0):
    x = design(rows, columns)
    return rss(x, x.sum(axis=1, keepdims=True) + noise(rows, variance)).mean()


def residual_df(rows, columns):
    """The plane through three measured designs, since formula problems are compared at fractional sizes."""
    sizes = [(5, 2), (9, 3), (8, 6)]
    return np.linalg.solve([[1, *size] for size in sizes], [mean_rss(*size) for size in sizes]) @ [1, rows, columns]
