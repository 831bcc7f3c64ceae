"""Running a network on LiteRT: loaded once, on one thread, quietly, shared by all trackers."""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

STDERR = 2
OUTPUTS_FIELD, OPERATORS_FIELD = 8, 10  # their places in a subgraph's table, by the TFLite schema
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
    Its lists are shortened in place, since unpacking and packing it would slow every start.
    """
    from ai_edge_litert.schema_py_generated import Model

    edited = bytearray(content)
    graph = Model.GetRootAs(edited).Subgraphs(0)
    kept = [i for i in graph.OutputsAsNumpy() if graph.Tensors(i).Name().decode() in outputs]
    if len(kept) == graph.OutputsLength():
        return content
    needed, steps = set(kept), []
    for step in reversed(range(graph.OperatorsLength())):
        operator = graph.Operators(step)
        if not needed.isdisjoint(operator.OutputsAsNumpy()):
            needed.update(operator.InputsAsNumpy())
            steps.append(step)

    output_list = _vector(edited, graph._tab, OUTPUTS_FIELD)
    output_list[: 1 + len(kept)] = len(kept), *kept
    # An operator's entry is its distance in bytes from the entry itself.
    operator_list = _vector(edited, graph._tab, OPERATORS_FIELD)
    entries = [operator_list[1 + old] + 4 * (old - new) for new, old in enumerate(reversed(steps))]
    operator_list[: 1 + len(entries)] = len(entries), *entries
    return bytes(edited)


def _vector(content: bytearray, table: Any, field: int) -> np.ndarray:
    """A writable view of a FlatBuffers vector of 32-bit numbers: its length, then its items."""
    place = table.Offset(field)
    return np.frombuffer(content, "<i4", 1 + table.VectorLen(place), table.Vector(place) - 4)


@contextmanager
def _silenced_stderr() -> Iterator[None]:
    """LiteRT announces its delegate from C++, and has no setting to stop that."""
    if sys.platform == "win32" and os.isatty(STDERR):
        yield  # `dup2` would close the console's handle, which Click keeps and writes to
        return
    with _silencing, open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        saved = os.dup(STDERR)
        os.dup2(nowhere.fileno(), STDERR)
        try:
            yield
        finally:
            os.dup2(saved, STDERR)
            os.close(saved)
