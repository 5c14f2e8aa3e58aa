import subprocess
import sys
import textwrap

import numpy as np
import pytest


@pytest.fixture(params=range(12))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def run_python():
    """Runs a program in a fresh interpreter, which must end and succeed, and gives its output."""

    def run(program, **options):
        command = [sys.executable, "-c", textwrap.dedent(program)]
        return subprocess.check_output(command, text=True, timeout=200, **options)

    return run
