"""Turns a published BERT sentence encoder into an 8-bit ONNX graph.

The usual exporters need PyTorch, which would add 1.7 GB to every console for this one step.
"""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

_RUNTIME = "com.microsoft"
_WEIGHT_RANGE = 63
"""Seven bits: on processors without VNNI, the products of full bytes overflow."""


def encoder_graph(folder: Path) -> bytes:
    """Returns an ONNX graph that takes the `ids` of one text's tokens to the mean of their states."""
    graph, states = _encoder(folder, has_hints=False)
    return graph.finished({graph.add("ReduceMean", states, axes=[1], keepdims=0): [1, "width"]})


def tagger_graph(folder: Path) -> bytes:
    """Builds the graph of an encoder with two heads: one scores the whole text, and one each token.

    Beside the `ids` it takes `hints`, which is 0 or 1 for each token.
    """
    graph, states = _encoder(folder, has_hints=True)
    mean = graph.add("ReduceMean", states, axes=[1], keepdims=0)
    return graph.finished(
        {
            graph.head(mean, "sentence_head"): [1, "scores"],
            graph.head(states, "word_head"): [1, "tokens", "tags"],
        }
    )


def _encoder(folder: Path, *, has_hints: bool) -> tuple["_Graph", str]:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    graph = _Graph(folder / "model.safetensors", config["layer_norm_eps"])
    states = graph.embeddings(has_hints=has_hints)
    for number in range(config["num_hidden_layers"]):
        states = graph.layer(states, f"encoder.layer.{number}", config["num_attention_heads"])
    return graph, states


class _Graph:
    def __init__(self, weights: Path, epsilon: float) -> None:
        self._weights, self._epsilon = safe_open(weights, "numpy"), epsilon
        self._inputs = ["ids"]
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def embeddings(self, *, has_hints: bool) -> str:
        table, scales = _quantised(self._weight("embeddings.word_embeddings"), 127)
        words = self.add(
            "Mul",
            self.add("Cast", self.add("Gather", table, "ids"), to=TensorProto.FLOAT),
            self.add("Gather", scales[:, None], "ids"),
        )
        places = self.add(
            "Slice",
            self._weight("embeddings.position_embeddings")
            + self._weight("embeddings.token_type_embeddings")[0],
            np.array([0]),
            self.add("Shape", "ids", start=1),
        )
        if has_hints:
            types = self._weight("embeddings.token_type_embeddings")
            words = self.add("Add", words, self.add("Gather", types - types[0], "hints"))
            self._inputs.append("hints")
        return self._normalised_sum(words, places, "embeddings")

    def layer(self, states: str, name: str, heads: int) -> str:
        views = (
            self._linear(states, f"{name}.attention.self.{view}")
            for view in ("query", "key", "value")
        )
        attended = self.add("MultiHeadAttention", *views, domain=_RUNTIME, num_heads=heads)
        mixed = self._linear(attended, f"{name}.attention.output.dense")
        states = self._normalised_sum(mixed, states, f"{name}.attention.output")
        wide = self.add("Gelu", self._linear(states, f"{name}.intermediate.dense"), domain=_RUNTIME)
        narrow = self._linear(wide, f"{name}.output.dense")
        return self._normalised_sum(narrow, states, f"{name}.output")

    def add(
        self, operator: str, *inputs: str | NDArray[np.generic], domain: str = "", **options: object
    ) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"step{len(self._nodes)}"
        self._nodes.append(
            helper.make_node(operator, names, [output], None, None, domain, None, **options)
        )
        return output

    def head(self, states: str, name: str) -> str:
        """A last linear layer, which is small enough to keep at full precision."""
        scores = self.add("MatMul", states, self._weight(name).T)
        return self.add("Add", scores, self._weight(name, "bias"))

    def finished(self, outputs: dict[str, list[int | str]]) -> bytes:
        """`outputs` gives the shape of each."""
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [
                helper.make_tensor_value_info(each, TensorProto.INT64, [1, "tokens"])
                for each in self._inputs
            ],
            [
                helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
                for name, shape in outputs.items()
            ],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=8)
        return bytes(model.SerializeToString())

    def _linear(self, states: str, name: str) -> str:
        weights, scales = _quantised(self._weight(name), _WEIGHT_RANGE)
        return self.add(
            "DynamicQuantizeMatMul",
            states,
            weights.T,
            scales,
            np.zeros(len(scales), np.int8),
            self._weight(name, "bias"),
            domain=_RUNTIME,
        )

    def _normalised_sum(self, one: str, other: str, name: str) -> str:
        return self.add(
            "LayerNormalization",
            self.add("Add", one, other),
            self._weight(f"{name}.LayerNorm"),
            self._weight(f"{name}.LayerNorm", "bias"),
            epsilon=self._epsilon,
        )

    def _weight(self, name: str, part: str = "weight") -> NDArray[np.float32]:
        return np.asarray(self._weights.get_tensor(f"{name}.{part}"), np.float32)

    def _constant(self, values: NDArray[np.generic]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(values, name))
        return name


def _quantised(
    weights: NDArray[np.float32], largest: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Returns the weights as 8-bit integers, with one scale for each row."""
    scales = np.maximum(np.abs(weights).max(axis=1), 1e-12) / largest
    return np.rint(weights / scales[:, None]).astype(np.int8), scales
