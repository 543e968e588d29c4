"""The running example's data and exact errors, as cards/generalization/pages/running-example.md defines them."""

import numpy as np
from numpy.polynomial import legendre

NOISE_VARIANCE = 0.09

PILOT_MONTHS = np.array([1, 3, 5, 7, 9, 11])
PILOT_X = PILOT_MONTHS / 12
PILOT_Y = np.array([0.7, 0.8, 0.6, -0.3, -1.1, -0.7])
JULY_20 = 4 / 12

NEXT_YEAR_MONTHS = np.array([0, 2, 4, 6, 8, 10])
NEXT_YEAR_X = NEXT_YEAR_MONTHS / 12
NEXT_YEAR_Y = np.array([0.1, 0.7, 1.0, -0.2, -0.9, -0.8])

SEASON_X = (np.arange(1, 31) - 0.5) / 30
SEASON_LAMBDA = 10**0.75  # printed as 5.62

STATION_ROWS = 100
STATION_FEATURES = 80
STATION_NOISE_VARIANCE = 4.0
STATION_PRIOR_VARIANCE = 0.05
STATION_COVARIANCE = np.kron(np.eye(16), 0.2 * np.eye(5) + 0.8)

# Gauss-Legendre nodes: YEAR_WEIGHTS @ g(YEAR_X) is the mean of a smooth g over the year.
_nodes, _weights = legendre.leggauss(64)
YEAR_X, YEAR_WEIGHTS = (_nodes + 1) / 2, _weights / 2


def true_curve(x):
    return np.sin(2 * np.pi * np.asarray(x))


def season_design(x=SEASON_X, degree=15, days=SEASON_X):
    """Legendre features 1..degree at x, centred and scaled (divisor n) on the training days. No intercept column."""
    training = legendre.legvander(2 * days - 1, degree)[:, 1:]
    features = legendre.legvander(2 * np.asarray(x) - 1, degree)[:, 1:]
    return (features - training.mean(axis=0)) / training.std(axis=0)


def smoother(x=SEASON_X, degree=15, penalty=0.0, days=SEASON_X):
    """The matrix that maps the training responses to predictions at x. The intercept is not penalised."""
    design = season_design(days, degree, days)
    weights = np.linalg.solve(design.T @ design + penalty * np.eye(degree), design.T)
    return 1 / len(days) + season_design(x, degree, days) @ weights


def bias_variance(degree=15, penalty=0.0, days=SEASON_X):
    """The exact (squared bias, variance), averaged over the year, of a polynomial fit, or ridge if penalty > 0."""
    predict = smoother(YEAR_X, degree, penalty, days)
    bias = predict @ true_curve(days) - true_curve(YEAR_X)
    return float(YEAR_WEIGHTS @ bias**2), float(NOISE_VARIANCE * YEAR_WEIGHTS @ (predict**2).sum(axis=1))
