"""Soma Lab and its peers behind one interface: `train(epochs)` and `outputs()`."""

import ctypes
import warnings
from ctypes import POINTER, c_double, c_float, c_uint, c_void_p

import jax
import jax.numpy as jnp
import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from app.lab import notebook
from benchmarks.work import RATE, ROWS

jax.config.update("jax_enable_x64", True)
warnings.simplefilter("ignore", ConvergenceWarning)


class SomaLab:
    """Through the product's Python interface, with its time slices, checkpoints and error curve."""

    def __init__(self, work, loss="half_squared"):
        self.work, self.network = work, notebook.create(**work.recipe(loss))

    def train(self, epochs):
        notebook.step(self.network, unit="epoch", count=epochs)

    def outputs(self):
        return self.network.predict(self.work.inputs.tolist())[0]


class _FannData(ctypes.Structure):
    _fields_ = (
        *(("errno", c_uint), ("error_log", c_void_p), ("errstr", c_void_p)),
        *(("rows", c_uint), ("input_count", c_uint), ("output_count", c_uint)),
        *(("inputs", POINTER(POINTER(c_double))), ("targets", POINTER(POINTER(c_double)))),
    )


class Fann:
    """The double-precision library, with all the epochs in one C call. It has no mini-batches."""

    loss = "half_squared"
    _INCREMENTAL, _LINEAR_ERROR, _SIGMOID = 0, 0, 3

    def __init__(self, work):
        self.work, sizes = work, work.sizes
        self.fann = fann = ctypes.CDLL("libdoublefann.so.2")
        fann.fann_create_standard_array.restype = c_void_p
        fann.fann_create_train.restype, fann.fann_run.restype = POINTER(_FannData), POINTER(c_double)
        self.net = net = c_void_p(fann.fann_create_standard_array(len(sizes), (c_uint * len(sizes))(*sizes)))
        fann.fann_set_training_algorithm(net, self._INCREMENTAL)
        fann.fann_set_train_error_function(net, self._LINEAR_ERROR)
        fann.fann_set_learning_rate(net, c_float(RATE))
        # At its default steepness of ½, FANN's sigmoid is the usual one.
        fann.fann_set_activation_function_hidden(net, self._SIGMOID)
        fann.fann_set_activation_function_output(net, self._SIGMOID)
        first = 0  # neurons are numbered through the layers, each of which ends with a bias neuron
        for matrix, biases in work.layers:
            sources = matrix.shape[1] + 1
            for (neuron, source), weight in np.ndenumerate(np.column_stack([matrix, biases])):
                fann.fann_set_weight(net, first + source, first + sources + neuron, c_double(weight))
            first += sources
        self.data = fann.fann_create_train(ROWS, sizes[0], sizes[-1])
        for rows, values in ((self.data.contents.inputs, work.inputs), (self.data.contents.targets, work.targets)):
            np.ctypeslib.as_array(rows[0], values.shape)[:] = values

    def train(self, epochs):
        self.fann.fann_train_on_data(self.net, self.data, epochs, 0, c_float(-1))

    def outputs(self):
        rows = self.data.contents.inputs
        return [self.fann.fann_run(self.net, rows[row])[: self.work.sizes[-1]] for row in range(ROWS)]


class Jax:
    """Every epoch inside one compiled call."""

    loss = "half_squared"

    def __init__(self, work, unroll=1):
        self.work, self.layers = work, [(jnp.array(matrix.T), jnp.array(biases)) for matrix, biases in work.layers]
        shape = (ROWS, -1) if work.batch_size == 1 else (ROWS // work.batch_size, work.batch_size, -1)
        self.batches = jnp.array(work.inputs).reshape(shape), jnp.array(work.targets).reshape(shape)

        def mean_loss(layers, inputs, targets):
            return 0.5 * jnp.sum((targets - self._forward(layers, inputs)) ** 2) / work.batch_size

        def update(layers, batch):
            return jax.tree.map(lambda w, slope: w - RATE * slope, layers, jax.grad(mean_loss)(layers, *batch)), None

        def train(layers, batches, epochs):
            return jax.lax.fori_loop(
                0, epochs, lambda _, now: jax.lax.scan(update, now, batches, unroll=unroll)[0], layers
            )

        self._train = jax.jit(train)

    @staticmethod
    def _forward(layers, y):
        for matrix, biases in layers:
            y = jax.nn.sigmoid(y @ matrix + biases)
        return y

    def train(self, epochs):
        self.layers = jax.block_until_ready(self._train(self.layers, self.batches, epochs))

    def outputs(self):
        return self._forward(self.layers, self.work.inputs)


class ScikitLearn:
    """All the epochs in one `fit`. Its sigmoid outputs come only with cross-entropy, which is a little less work."""

    loss = "cross_entropy"

    def __init__(self, work):
        self.work, self.targets = work, work.targets.squeeze()
        self.net = MLPClassifier(
            hidden_layer_sizes=work.sizes[1:-1],
            activation="logistic",
            solver="sgd",
            alpha=0,
            batch_size=work.batch_size,
            learning_rate_init=RATE,
            momentum=0,
            nesterovs_momentum=False,
            shuffle=False,
            warm_start=True,
            n_iter_no_change=10**9,
        )
        self.train(1)  # makes its arrays
        self.net.coefs_ = [matrix.T.copy() for matrix, _ in work.layers]
        self.net.intercepts_ = [biases.copy() for _, biases in work.layers]

    def train(self, epochs):
        self.net.set_params(max_iter=epochs).fit(self.work.inputs, self.targets)

    def outputs(self):
        return self.net.predict_proba(self.work.inputs)[:, -self.work.sizes[-1] :]
