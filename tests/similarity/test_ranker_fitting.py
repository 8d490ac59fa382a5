"""The script that fits the ranker, on made-up examples."""

import importlib.util
from pathlib import Path

import numpy as np
import pytest

from wordkin.similarity.network import Network

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "ranker_training.py"


def test_a_fitted_network_gives_the_chances_that_made_its_examples():
    spec = importlib.util.spec_from_file_location("ranker_training", SCRIPT)
    spec.loader.exec_module(training := importlib.util.module_from_spec(spec))
    generator, shape = np.random.default_rng(0), (2000, 10)
    inputs = {"gap": generator.normal(50, 10, shape), "noise": generator.normal(0, 0.01, shape)}
    chances = 1 / (1 + np.exp(np.abs(inputs["gap"] - 50) / 3))
    listed = generator.random(shape) < chances
    labels = np.stack([listed, listed, np.zeros(shape)], axis=-1).astype(np.int8)
    odds = Network.of(training.fit([inputs | {"labels": labels}])).log_odds(inputs, shape)
    assert np.corrcoef(training.sigmoid(odds).ravel(), chances.ravel())[0, 1] > 0.9
    best = odds > np.quantile(odds, 0.9)
    assert training.sigmoid(odds[best]).mean() == pytest.approx(chances[best].mean(), abs=0.04)
