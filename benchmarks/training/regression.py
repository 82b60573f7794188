"""Least squares that learns batch by batch."""

import numpy as np

from benchmarks.training.games import Array


class Regression:
    """A linear fit for each group of rows. `ridge` damps a change that few rows speak for."""

    def __init__(self, start: Array, ridge: float) -> None:
        groups, width = start.shape
        self.coefficients = start
        self._ridge = ridge * np.eye(width)
        self._squares = np.zeros((groups, width, width))

    def predict(self, groups: Array, rows: Array) -> Array:
        return np.asarray(np.einsum("ij,ij->i", self.coefficients[groups], rows))

    def correct(self, groups: Array, rows: Array, errors: Array, memory: float) -> None:
        """`errors` is what `predict` falls short by. Earlier rows count for `memory` times what they did."""
        self._squares *= memory
        pull = np.zeros_like(self.coefficients)
        for group in np.unique(groups):
            members = (groups == group).nonzero()[0]
            own = rows[members].astype(np.float64)
            self._squares[group] += own.T @ own
            pull[group] = errors[members] @ own
        steps = np.linalg.solve(self._squares + self._ridge, pull[:, :, np.newaxis])
        self.coefficients = self.coefficients + steps[:, :, 0]
