import os
import subprocess
import sys

import pytest

PROGRAM = """
import sys
import numpy as np
from gestrel.core.compiled import kernel
from kernels import parts
from kernels.parts import OFFSET, power

@kernel
def powers(count):
    values = np.empty(count)
    for index in range(count):
        values[index] = parts.SCALE * power(index) + OFFSET
    return values
"""
MAIN = """
import sys
from kernels.program import powers
print(powers(3).tolist(), "compiled" if "numba.np.linalg" in sys.modules else "loaded")
"""
PARTS = """
from gestrel.core.compiled import kernel

OFFSET = 0
SCALE = 1

@kernel
def power(value):
    return value**2
"""


@pytest.fixture
def launch(tmp_path):
    (tmp_path / "kernels").mkdir()
    (tmp_path / "kernels/program.py").write_text(PROGRAM)
    (tmp_path / "main.py").write_text(MAIN)

    def launch(parts=PARTS, cache=tmp_path / "cache"):
        (tmp_path / "kernels/parts.py").write_text(parts)
        return subprocess.check_output(
            [sys.executable, "-B", tmp_path / "main.py"],
            env={**os.environ, "NUMBA_CACHE_DIR": str(cache)},
            stderr=subprocess.STDOUT,
            text=True,
        ).strip()

    return launch


def test_a_second_run_loads_a_kernel_without_the_compiler(launch):
    assert launch() == "[0.0, 1.0, 4.0] compiled"
    assert launch("# a comment\n" + PARTS) == "[0.0, 1.0, 4.0] loaded"


def test_a_change_in_another_file_reaches_the_kernel(launch):
    launch()
    assert launch(PARTS.replace("**2", "**3")) == "[0.0, 1.0, 8.0] compiled"
    assert launch(PARTS.replace("OFFSET = 0", "OFFSET = 1")) == "[1.0, 2.0, 5.0] compiled"
    assert launch(PARTS.replace("SCALE = 1", "SCALE = 2")) == "[0.0, 2.0, 8.0] compiled"


def test_kernels_run_where_no_cache_can_be_written(launch, tmp_path):
    assert launch(cache=tmp_path / "main.py") == "[0.0, 1.0, 4.0] compiled"


def test_a_cache_file_that_was_cut_short_is_made_again(launch, tmp_path):
    launch()
    for path in (tmp_path / "cache/kernels").iterdir():
        path.write_bytes(path.read_bytes()[:100])
    assert [launch(), launch()] == ["[0.0, 1.0, 4.0] compiled", "[0.0, 1.0, 4.0] loaded"]
