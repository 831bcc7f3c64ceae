import subprocess
import sys

PROGRAM = """
import sys
import numpy as np
from gestrel.core.compiled import kernel

@kernel
def squares(count):
    values = np.empty(count)
    for index in range(count):
        values[index] = index * index
    return values

print(squares(4).tolist(), "numba.np.linalg" in sys.modules)
"""


def test_a_second_run_loads_a_kernel_without_the_compiler(tmp_path):
    program = tmp_path / "program.py"
    program.write_text(PROGRAM)
    runs = [subprocess.check_output([sys.executable, program], text=True).strip() for _ in range(2)]
    assert runs == ["[0.0, 1.0, 4.0, 9.0] True", "[0.0, 1.0, 4.0, 9.0] False"]
