"""Feed-forward networks: trained by Keras, kept and applied as NumPy arrays."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

# Inputs, targets and each row's weight.
Examples = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Network:
    # Each layer's weights and biases. All but the last layer are rectified.
    layers: tuple[tuple[np.ndarray, np.ndarray], ...]
    validation_losses: tuple[float, ...]

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        outputs = np.empty((len(inputs), len(self.layers[-1][1])))
        for start in range(0, len(inputs), 1024):
            signal = inputs[start : start + 1024]
            for weights, biases in self.layers[:-1]:
                signal = signal @ weights
                signal += biases
                np.maximum(signal, 0, out=signal)
            outputs[start : start + 1024] = signal @ self.layers[-1][0] + self.layers[-1][1]
        return outputs


def train_network(
    training: Examples,
    validation: Examples,
    *,
    widths: Sequence[int],
    loss: Literal["cross_entropy", "squared_error"],
    learning_rate: float,
    batch_size: int,
    epochs: int,
    patience: int,
    seed: int,
) -> Network:
    """Train with Adam, and keep the weights of the epoch of least validation loss.

    `widths` ends with the output layer's. Under squared error, a NaN target is left out. Every
    random choice has its own seed, so no global random state is read or changed.
    """
    tf, keras = _load_keras()
    seeds = np.random.default_rng(seed).integers(2**31 - 1, size=len(widths) + 1).tolist()
    layers = [
        keras.layers.Dense(
            width,
            activation="relu" if depth < len(widths) else None,
            kernel_initializer=keras.initializers.GlorotUniform(seeds[depth]),
        )
        for depth, width in enumerate(widths, start=1)
    ]

    def squared_error(targets: Any, outputs: Any) -> Any:
        known = tf.where(tf.math.is_nan(targets), tf.stop_gradient(outputs), targets)
        return tf.reduce_mean(tf.square(known - outputs), axis=-1)

    inputs, targets, weights = (tf.constant(part, tf.float32) for part in training)
    rows = len(training[0])
    batches = (
        tf.data.Dataset.range(rows)
        .shuffle(rows, seed=seeds[0])
        .batch(batch_size)
        .map(lambda at: tuple(tf.gather(part, at) for part in (inputs, targets, weights)))
    )
    model = keras.Sequential([keras.Input(training[0].shape[1:]), *layers])
    model.compile(
        optimizer=keras.optimizers.Adam(learning_rate),
        loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        if loss == "cross_entropy"
        else squared_error,
        # One call into the graph for each epoch: Python's cost per step is most of a small net's.
        steps_per_execution=len(batches),
        jit_compile=False,
    )
    stopping = keras.callbacks.EarlyStopping(patience=patience, restore_best_weights=True)
    history = model.fit(
        batches,
        validation_data=tf.data.Dataset.from_tensor_slices(
            tuple(part.astype(np.float32) for part in validation)
        ).batch(4096),
        epochs=epochs,
        callbacks=[stopping],
        shuffle=False,
        verbose=0,
    )
    fitted = [part.astype(np.float64) for part in model.get_weights()]
    return Network(
        tuple(zip(fitted[::2], fitted[1::2], strict=True)), tuple(history.history["val_loss"])
    )


def _load_keras() -> tuple[Any, Any]:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # oneDNN's kernels sum in another order, which changes the weights.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    os.environ.setdefault("KERAS_BACKEND", "tensorflow")
    import keras
    import tensorflow as tf

    # These can be set only before TensorFlow first runs, which the caller's own code may have done.
    with suppress(RuntimeError):
        tf.config.set_visible_devices([], "GPU")
        tf.config.threading.set_intra_op_parallelism_threads(1)
        tf.config.threading.set_inter_op_parallelism_threads(1)
    return tf, keras
