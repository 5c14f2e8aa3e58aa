"""What the command and the Python package choose on the machines that the layer poses as."""

import json
import os
import subprocess
import sys
import textwrap

import numpy as np


def run(devices, *command):
    environment = os.environ | {"NEARPAIRS_TEST_POSES": devices}
    return subprocess.run(command, env=environment, text=True, capture_output=True, check=False)


def command(devices, *arguments):
    return run(devices, os.environ["NEARPAIRS"], *map(str, arguments))


def python(devices, program):
    head = "import nearpairs, numpy as np\nline = np.arange(120_000).reshape(-1, 2)\n"
    done = run(devices, sys.executable, "-c", head + textwrap.dedent(program))
    assert done.returncode == 0, done.stderr
    return done


def points(folder, count):
    np.save(folder / "points.npy", np.arange(3 * count, dtype=np.float32).reshape(-1, 3))
    return folder / "points.npy", "--cutoff", 6, "--json"


def test_the_list_marks_the_default_and_what_cannot_be_used():
    _, *listed = map(
        json.loads, command("Old,Iris,GeForce", "devices", "--json").stdout.splitlines()
    )
    assert [(device["device"], device["is_default"]) for device in listed] == [
        ("Old", False),
        ("Iris", False),
        ("GeForce", True),
    ]
    assert "OpenCL C 1.2" in listed[0]["problem"] and listed[1]["problem"] is None
    text = command("Old,Iris,GeForce", "devices").stdout
    assert "GeForce (the default)" in text and "cannot be used: its driver is older" in text


def test_the_command_takes_the_c_path_only_for_small_input(tmp_path):
    for count, options, device in (
        (3, [], "C path"),
        (3, ["--device", 0], "Iris"),
        (100_001, [], "GeForce"),
    ):
        done = command("Iris,GeForce", "pairs", *points(tmp_path, count), *options)
        line = json.loads(done.stdout)
        assert line["device"].startswith(device) and line["pairs"] == count - 1


def test_the_command_gives_threads_only_to_the_c_path(tmp_path):
    def threads(count, *options):
        done = command("Iris", "pairs", *points(tmp_path, count), *options)
        return json.loads(done.stdout)["threads"]

    cores = threads(3, "--backend", "cpu", "--threads", "all")
    assert (threads(3), threads(100_001, "--float64")) == (cores, cores)
    assert threads(100_001, "--float64", "--threads", 5) == 5
    assert threads(100_001, "--threads", 5) is None


def test_the_command_says_why_it_left_a_gpu(tmp_path):
    done = command("NoCompiler", "pairs", *points(tmp_path, 100_001))
    assert json.loads(done.stdout)["backend"] == "cpu" and "no OpenCL compiler" in done.stderr
    done = command("NoCompiler", "pairs", *points(tmp_path, 3), "--device", "nocompiler")
    assert done.returncode == 3 and "install the whole driver" in done.stderr


def test_python_warns_of_a_gpu_that_it_passed_over():
    done = python("Old", "print(nearpairs.Index(line, 3).backend)")
    assert done.stdout == "cpu\n"
    assert "RuntimeWarning: Old cannot be used" in done.stderr


def test_python_opens_no_gpu_for_a_small_call():
    small = "print(len(nearpairs.pairs(line[:3], 3)), len(nearpairs.neighbours(line[:3], 3)))"
    done = python("Old", small)
    assert (done.stdout, done.stderr) == ("2 3\n", "")
    assert (
        "Old cannot be used" in python("Old", "nearpairs.pairs(line[:3], 3, against=line)").stderr
    )


def test_python_returns_to_the_gpu_after_float64_or_a_sweep():
    program = """
        for real, method in (np.float64, "auto"), (np.float32, "sweep"), (np.float32, "auto"):
            with nearpairs.Index(line.astype(real), 3, method=method) as index:
                print(index.backend, index.count())
    """
    assert python("Iris", program).stdout == "cpu 59999\ncpu 59999\nopencl 59999\n"


def test_python_gives_threads_only_to_the_c_path():
    program = """
        nearpairs._native.library.npr_host_cores = lambda: 3
        for real in np.float64, np.float32:
            for threads in None, 5:
                print(nearpairs.Index(line.astype(real), 3, threads=threads).threads)
    """
    assert python("Iris", program).stdout.split() == ["3", "5", "None", "None"]
