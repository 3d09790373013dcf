"""Posteriors on a chain, the only tree that hmmlearn handles. Both sides are given the likelihoods."""

import math
from collections.abc import Iterator

import numpy as np
from hmmlearn import _hmmc
from numpy.typing import NDArray

from harness import Comparison, Entry, Harness

Array = NDArray[np.float64]

NODES = 1000
# Chains enough to time, by the number of states.
REPEATS = {2: 2000, 10: 500, 32: 100, 71: 20}


def by_hmmlearn(initial: Array, transition: Array, likelihood: Array, repeats: int) -> float:
    """Calls the compiled kernels of its faster, scaled implementation, and gives the log-likelihood."""
    for _ in range(repeats):
        log_likelihood, forward, scales = _hmmc.forward_scaling(initial, transition, likelihood)
        posteriors = forward * _hmmc.backward_scaling(initial, transition, likelihood, scales)
        posteriors /= posteriors.sum(axis=1, keepdims=True)
    return float(log_likelihood)


def compare(harness: Harness) -> Iterator[Comparison]:
    random = np.random.default_rng(0)
    for states, repeats in REPEATS.items():
        arrays = {
            "initial": random.dirichlet([1] * states),
            "transition": random.dirichlet([1] * states, size=states),
            "likelihood": random.uniform(0.01, 1, size=(NODES, states)),
        }
        flat = {name: array.ravel().tolist() for name, array in arrays.items()}
        ours = harness.rust("time_hmt", flat | {"repeats": repeats})
        theirs = harness.python(by_hmmlearn, *arrays.values(), repeats)
        if not math.isclose(ours.found, theirs.found):
            raise ArithmeticError(f"the log-likelihoods differ: {ours.found} and {theirs.found}")
        entries = [Entry("webmine", seconds=ours.seconds), Entry("hmmlearn", seconds=theirs.seconds)]
        yield Comparison(f"random chains with {states} states", NODES * repeats, "nodes", entries)
