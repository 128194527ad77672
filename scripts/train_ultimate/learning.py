"""Fit the network to labelled positions: squared error, AdamW, and a random symmetry each time."""

import numba
import numpy as np

from catsgame.variants.ultimate.engine.board import (
    ANYWHERE,
    BOARD_RECORD,
    CODES,
    new_record,
    refresh,
)
from catsgame.variants.ultimate.engine.features import PARTS, layout
from catsgame.variants.ultimate.engine.network import (
    HIDDEN,
    MAX_OUTPUT_WEIGHT,
    Weights,
    find_rows,
    network_of,
)

BATCH = 4096
WARM_UP_STEPS = 30  # Adam's first steps are its wildest, and would undo what is learned
WEIGHT_DECAY = 0.15


def random_weights(seed):
    rng = np.random.default_rng(seed)
    return Weights(
        hidden=rng.normal(0, 0.03, (layout().feature_count, HIDDEN)),
        output=np.tile(rng.normal(0, 0.1, HIDDEN), (ANYWHERE + 1, 1)),
    )


def read_weights(path):
    """Features that were added after the file was written start at zero."""
    with np.load(path) as file:
        added = layout().feature_count - len(file["hidden"])
        return Weights(np.pad(file["hidden"], ((0, added), (0, 0))), file["output"])


class Learner:
    def __init__(self, weights, rng):
        self._rng = rng
        self._steps = 0
        self.weights = Weights(*(layer.astype(np.float32) for layer in vars(weights).values()))
        self._layers = (self.weights.hidden, self.weights.output)
        # For each layer: the gradient, its running mean and its running mean square.
        self._moments = [np.zeros((3, *layer.shape), np.float32) for layer in self._layers]
        self._network = network_of(self.weights)  # only to find rows, which no weight changes
        self._row_features = layout().row_features.astype(np.uint16)
        self._symmetries = symmetries()

    def fit(self, samples, batches, first_rate, last_rate):
        """Learn from random batches at a falling rate, and return their mean squared error."""
        board = new_record(BOARD_RECORD)
        gradients = tuple(moments[0] for moments in self._moments)
        error = 0.0
        for rate in np.linspace(first_rate, last_rate, batches):
            batch = samples.take(self._rng.integers(len(samples), size=BATCH))
            _turn(batch, self._rng.integers(8, size=BATCH), *self._symmetries)
            error += _add_gradients(
                batch, board, self._network, self._row_features, *self._layers, *gradients
            )
            self._steps += 1
            warmed = np.float32(rate * min(1, self._steps / WARM_UP_STEPS))
            for layer, moments in zip(self._layers, self._moments, strict=True):
                _adam_step(layer.ravel(), *moments.reshape(3, -1), warmed, self._steps)
            output = self.weights.output
            output.clip(-MAX_OUTPUT_WEIGHT, MAX_OUTPUT_WEIGHT, out=output)
        return error / (batches * BATCH)


def symmetries():
    """Where each of the square's eight symmetries sends each cell, and each code."""
    square = np.arange(9).reshape(3, 3)
    turns = [np.rot90(grid, turn).ravel() for grid in (square, square.T) for turn in range(4)]
    cells = np.array([[*turn, ANYWHERE] for turn in turns])
    digits = np.arange(CODES) // 3 ** np.arange(9)[:, None] % 3
    return cells, (3 ** cells[:, :9] @ digits).astype(np.uint16)


@numba.njit
def _turn(batch, choices, cells, codes):
    turned = np.empty((2, 9), np.uint16)
    for index, symmetry in enumerate(choices):
        sample = batch[index]
        for side, small in np.ndindex(2, 9):
            turned[side, cells[symmetry, small]] = codes[symmetry, sample.codes[side, small]]
        for side, small in np.ndindex(2, 9):
            sample.codes[side, small] = turned[side, small]
        sample.forced = cells[symmetry, sample.forced]


@numba.njit(fastmath=True)
def _add_gradients(
    batch, board, network, row_features, hidden, output, hidden_gradient, output_gradient
):
    """The floating-point twin of ``estimate``, and its derivative. Returns the squared error."""
    rows = np.empty(PARTS, np.uint32)
    features = np.empty(PARTS * row_features.shape[1], np.uint16)
    levels, slopes = np.empty(HIDDEN, np.float32), np.empty(HIDDEN, np.float32)
    zero, one = np.float32(0), np.float32(1)
    squared_error = 0.0
    for sample in batch:
        for side, small in np.ndindex(2, 9):
            board.codes[side, small] = sample.codes[side, small]
        board.forced = forced = sample.forced
        refresh(board)
        find_rows(network, board, rows)
        count = 0
        for row in rows:
            for slot in range(row_features.shape[1]):
                features[count] = row_features[row, slot]
                count += features[count] < len(hidden)

        levels[:] = 0
        for index in range(count):
            feature = features[index]
            for neuron in range(HIDDEN):
                levels[neuron] += hidden[feature, neuron]
        total = zero
        for neuron in range(HIDDEN):
            levels[neuron] = min(max(levels[neuron], zero), one)
            total += levels[neuron] * levels[neuron] * output[forced, neuron]
        value = np.tanh(total)
        squared_error += (value - sample.target) ** 2

        slope = (value - sample.target) * (one - value * value)
        for neuron in range(HIDDEN):
            level = levels[neuron]
            output_gradient[forced, neuron] += slope * level * level
            slopes[neuron] = slope * (level + level) * output[forced, neuron] * (level < one)
        for index in range(count):
            feature = features[index]
            for neuron in range(HIDDEN):
                hidden_gradient[feature, neuron] += slopes[neuron]
    return squared_error


@numba.njit(fastmath=True, error_model="numpy")
def _adam_step(weights, gradient, mean, mean_square, rate, steps):
    """Move the weights against the gradient, and clear it."""
    fast, slow = np.float32(0.1), np.float32(0.001)
    step = np.float32(rate * np.sqrt(1 - (1 - slow) ** steps) / (1 - (1 - fast) ** steps))
    kept = np.float32(1 - rate * WEIGHT_DECAY)
    tiny = np.float32(1e-8)  # also keeps unused features' moments out of the slow subnormal range
    for index in range(len(weights)):
        slope = gradient[index] + tiny
        mean[index] += fast * (slope - mean[index])
        mean_square[index] += slow * (slope * slope - mean_square[index])
        change = step * mean[index] / (np.sqrt(mean_square[index]) + np.float32(1e-3))
        weights[index] = kept * weights[index] - change
        gradient[index] = 0
