"""How well each moment of a sound fits each sound of English."""

from collections.abc import Iterable

import numpy as np

from companion.devices.voice.spectra import Floats
from companion.devices.voice.sphinx_files import GAUSSIANS, STREAMS, WEIGHT_STEP, SphinxFiles

LEAST_VARIANCE = 1.0
"""A few of the model's Gaussians were trained on digital silence, and are spikes."""
WIDENING = np.array([1.4, 1.1, 1.1], np.float32)[:, None, None]
"""Each stream's variances are widened, since no table sounds like the model's studio."""
STREAM_WEIGHTS = np.array([1.35, 1.05, 0.45], np.float32)
"""The cepstrum itself counts for most: echoes and noise blur its changes."""
WORST_FIT = -40.0
"""In nats below a frame's best Gaussian. It also keeps the sums clear of slow, tiny floats."""


class Acoustics:
    """Scores the given states, each a phone and a senone. `column` says where each one's is."""

    def __init__(self, files: SphinxFiles, states: Iterable[tuple[int, int]]) -> None:
        wanted = sorted(set(states))
        self.column = {state: n for n, state in enumerate(wanted)}
        variances = np.maximum(files.variances, LEAST_VARIANCE) * WIDENING
        offsets = (files.means**2 / variances + np.log(variances)).sum(axis=-1, keepdims=True)
        terms = np.concatenate([-0.5 / variances, files.means / variances, -0.5 * offsets], -1)
        self._terms = terms.transpose(1, 0, 2, 3).reshape(STREAMS, -1, terms.shape[-1])
        self._mixtures = []
        for phone in sorted({phone for phone, _ in wanted}):
            stored = files.weights[:, :, [senone for p, senone in wanted if p == phone]]
            weights = np.exp(-WEIGHT_STEP * stored.transpose(0, 2, 1).astype(np.float32))
            self._mixtures.append((slice(phone * GAUSSIANS, (phone + 1) * GAUSSIANS), weights))

    def scores(self, streams: Floats) -> Floats:
        """Log likelihoods, frames by states."""
        powers = np.concatenate([streams**2, streams, np.ones_like(streams[..., :1])], axis=-1)
        fits = self._terms @ powers.transpose(0, 2, 1)
        best = fits.max(axis=1, keepdims=True)
        fits -= best
        np.exp(np.maximum(fits, WORST_FIT, out=fits), out=fits)
        mixed = np.concatenate([weights @ fits[:, own] for own, weights in self._mixtures], axis=1)
        scores: Floats = np.einsum("s,snt->tn", STREAM_WEIGHTS, np.log(mixed) + best)
        return scores
