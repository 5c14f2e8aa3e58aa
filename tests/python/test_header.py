"""The package's declarations, against the headers."""

import ctypes
import os
import subprocess
from pathlib import Path

from nearpairs import _native

STRUCTS = {
    "npr_view": _native.View,
    "npr_context_options": _native.ContextOptions,
    "npr_device_info": _native.DeviceInfo,
    "npr_features": _native.Features,
    "npr_set_options": _native.SetOptions,
    "npr_shapes": _native.Shapes,
    "npr_queries": _native.Queries,
    "npr_chunk": _native.Chunk,
    "npr_request": _native.Request,
    "npr_result": _native.Result,
    "npr_cuda_output": _native.CudaOutput,
}
WORDS = {
    "BACKEND": _native.BACKENDS,
    "METHOD": _native.METHODS,
    "REACH": _native.REACHES,
    "IMAGES": _native.IMAGES,
    "DEPTH": _native.DEPTHS,
}


def claims():
    for name, struct in STRUCTS.items():
        yield f"sizeof({name}) == {ctypes.sizeof(struct)}"
        for member, kind in struct._fields_:
            yield f"offsetof({name}, {member}) == {getattr(struct, member).offset}"
            yield f"sizeof((({name} *)0)->{member}) == {ctypes.sizeof(kind)}"
    for prefix, words in WORDS.items():
        yield from (f"NPR_{prefix}_{word.upper()} == {value}" for word, value in words.items())
    for name, value in vars(_native).items():
        if name.isupper() and isinstance(value, int):
            yield f"NPR_{name} == {value}"


def test_the_compiler_agrees_with_every_offset_size_and_constant():
    header = Path(__file__).parents[2] / "include" / "nearpairs_cuda.h"
    program = "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims())
    command = [os.environ.get("CC", "cc"), "-fsyntax-only", "-include", header, "-xc", "-"]
    subprocess.run(command, input=program, text=True, check=True)
