"""Usage: compile_with_nvrtc.py PROGRAM.cl OPTION...
Compiles a program of the gpu profile with NVIDIA's own compiler, from its pip package and with no
GPU. Writes the PTX to standard output, and the assembler's report to standard error."""

import ctypes
import subprocess
import sys
import tempfile
from importlib.metadata import files
from pathlib import Path

EMBED = Path(__file__).parent.parent / "cmake" / "embed_program.cmake"


def source_of(program):
    with tempfile.NamedTemporaryFile() as text:
        command = ["cmake", f"-DPROGRAM={program.resolve()}", f"-DOUTPUT={text.name}", "-P", EMBED]
        subprocess.run(command, check=True)
        return Path(text.name).read_bytes()


def text_of(nvrtc, program, what):
    size = ctypes.c_size_t()
    getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
    text = ctypes.create_string_buffer(size.value)
    getattr(nvrtc, f"nvrtcGet{what}")(program, text)
    return text.value.decode()


def main():
    (library,) = (f for f in files("nvidia-cuda-nvrtc-cu12") if f.name == "libnvrtc.so.12")
    nvrtc = ctypes.CDLL(str(library.locate()))
    program = ctypes.c_void_p()
    source = source_of(Path(sys.argv[1]))
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, b"program.cu", 0, None, None)
    given = ["-std=c++20", "--fmad=false", "-w", "-arch=sm_90", "-Xptxas", "-v", *sys.argv[2:]]
    options = (ctypes.c_char_p * len(given))(*map(str.encode, given))
    status = nvrtc.nvrtcCompileProgram(program, len(given), options)
    print(text_of(nvrtc, program, "ProgramLog"), file=sys.stderr)
    if status == 0:
        print(text_of(nvrtc, program, "PTX"))
    return status


sys.exit(main())
