import numpy as np
import pytest
from scipy.special import softmax


@pytest.fixture
def simulate():
    """Outcomes, labels and somewhat overconfident probabilities."""

    def make(rows=300, classes=2, seed=0, digits=None, strength=1.5):
        generator = np.random.default_rng(seed)
        logits = generator.normal(size=(rows, classes)) * strength - 0.5 * np.arange(classes)
        outcome = (logits + generator.gumbel(size=logits.shape)).argmax(axis=1)
        if digits is not None:
            logits = logits.round(digits)
        return outcome, logits.argmax(axis=1), softmax(1.3 * logits, axis=1)

    return make
