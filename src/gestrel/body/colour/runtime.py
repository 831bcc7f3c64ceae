"""Running a network on LiteRT: loaded once, on one thread, quietly, shared by all trackers."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

STDERR = 2
_silencing = threading.Lock()


class Network:
    """A picture in, the named outputs out. It keeps nothing between runs."""

    def __init__(self, content: bytes, *, outputs: Sequence[str]) -> None:
        from ai_edge_litert.interpreter import Interpreter

        content = _pruned(content, outputs)
        with _silenced_stderr():
            self._interpreter = Interpreter(model_content=content, num_threads=1)
            self._interpreter.allocate_tensors()
        index = {each["name"]: each["index"] for each in self._interpreter.get_output_details()}
        self._outputs = [index[name] for name in outputs]
        self._input = self._interpreter.tensor(self._interpreter.get_input_details()[0]["index"])
        self._running = threading.Lock()

    def run(self, picture: np.ndarray, *, black: float, white: float) -> list[np.ndarray]:
        """Run on a uint8 picture, scaled to the range that the network was trained on."""
        with self._running:
            np.multiply(picture, np.float32((white - black) / 255), out=self._input()[0])
            if black:
                self._input()[0] += np.float32(black)
            self._interpreter.invoke()
            return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


def sigmoid(logits: np.ndarray) -> np.ndarray:
    """The logistic function, in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def _pruned(content: bytes, outputs: Sequence[str]) -> bytes:
    """The network without the steps that only other outputs need.

    The landmark network spends two fifths of its time on a segmentation mask that we never read.
    """
    import flatbuffers  # type: ignore[import-untyped]
    from ai_edge_litert.schema_py_generated import ModelT

    model = ModelT.InitFromPackedBuf(content, 0)
    graph = model.subgraphs[0]
    kept = [index for index in graph.outputs if graph.tensors[index].name.decode() in outputs]
    if len(kept) == len(graph.outputs):
        return content
    needed, operators = set(kept), []
    for operator in reversed(graph.operators):
        if not needed.isdisjoint(operator.outputs):
            needed.update(operator.inputs)
            operators.append(operator)
    graph.outputs, graph.operators = kept, operators[::-1]
    builder = flatbuffers.Builder(len(content))
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


@contextmanager
def _silenced_stderr() -> Iterator[None]:
    """LiteRT announces its delegate from C++, and has no setting to stop that."""
    with _silencing, open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        saved = os.dup(STDERR)
        os.dup2(nowhere.fileno(), STDERR)
        try:
            yield
        finally:
            os.dup2(saved, STDERR)
            os.close(saved)
