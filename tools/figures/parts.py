"""The measurements. Each part returns the Markdown of the manual's block of its name."""

import json
import os
import platform
import statistics
import tempfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import chart
from programs import Programs, output_of
from tables import Table, cells_in, rounded, tables_in, without_ratio

MILLION = 1_000_000
EVEN_SCENES = "gas3d,fluid3d,crowd2d"


def cores() -> int:
    return len(os.sched_getaffinity(0))


def debian_version(package: str) -> str:
    """Without Debian's epoch and suffixes."""
    full = output_of("dpkg-query", "--show", "--showformat=${source:Upstream-Version}", package)
    return full.split("+")[0].split(".git")[0]


def machine(run: Programs) -> str:
    line = run.bench("--scene", "gas3d", "--n", 100)[0]
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    simd = line["device"].removeprefix("C path, ")
    compiler = output_of("cc", "-dumpfullversion").strip()
    return f"{line['processor']}, {cores()} cores, {simd}; {system}; GCC {compiler}."


def versions(run: Programs) -> str:
    debian = {
        "Bullet": "libbullet-dev",
        "CGAL": "libcgal-dev",
        "nanoflann": "libnanoflann-dev",
        "LAMMPS": "lammps",
        "pocl": "pocl-opencl-icd",
    }
    pypi = {"SciPy": "scipy", "vesin": "vesin", "Warp": "warp-lang"}
    names = [f"{name} {debian_version(package)}" for name, package in debian.items()]
    return ", ".join(names + [f"{name} {version(package)}" for name, package in pypi.items()]) + "."


def spheres(run: Programs) -> str:
    """It also draws the chart, which shares the table's times for gas3d."""
    count = run.scaled(MILLION)
    table = Table(f"{count:,} spheres")
    table.take_times(run.contest("spheres", EVEN_SCENES, count, 3))
    table.take_times(run.contest("spheres", "mixed3d,clustered3d", count, 3, without="Textbook"))

    names = {
        "nanoflann": "k-d tree (nanoflann)",
        "Textbook grid": "Textbook grid",
        "nearpairs, C path": "nearpairs, 1 thread",
        "nearpairs, all cores": f"nearpairs, {cores()} threads",
    }
    sizes = [run.scaled(size) for size in (1_000, 3_000, 10_000, 30_000, 100_000, 300_000)]
    by_size = {count: table}
    for size in sizes:
        by_size[size] = Table("")
        frames = min(count // size + 2, 50)
        by_size[size].take_times(run.contest("spheres", "gas3d", size, frames, without="OpenCL"))
    few = ",".join(map(str, sizes[:5]))
    brute = run.bench("--scene", "gas3d", "--method", "brute", "--n", few, "--frames", 3)
    lines = {"Testing every pair": {line["entities"]: line["min_ms"] for line in brute}}
    for label, name in names.items():
        lines[name] = {size: times.number(label, "gas3d") for size, times in by_size.items()}
    chart.draw(lines, run.chart)
    return str(table)


def boxes(run: Programs) -> str:
    count = run.scaled(MILLION)
    table = Table(f"{count:,} boxes")
    table.take_times(run.contest("boxes", "gas3d,crowd2d,mixed3d", count, 2, "Bullet,OpenCL"))
    return str(table)


def queries(run: Programs) -> str:
    count = run.scaled(200_000)
    table = Table(f"{count:,} queries")
    for contest, column in {
        "radius": "Radius",
        "nearest": "8 nearest",
        "rays": "First hit",
    }.items():
        table.take_times(run.contest(contest, "gas3d", count, 3), column)
    rows = sorted(table.rows.items(), key=lambda row: row[0].endswith("singly"))
    return str(Table(table.title, dict(rows)))


def python(run: Programs) -> str:
    count = run.scaled(250_000)
    table = Table(f"{count:,} points")
    table.take_times(run.script("tests/peers/from_python.py", run.command, "--n", count)[0])
    return str(table)


def graphs(run: Programs) -> str:
    tiny = ["--crystals", 3, "--repeats", 1, "--seconds", 0] if run.is_rehearsal else []
    table = Table("Graphs")
    for work, row in run.script("tests/peers/graphs.py", *tiny)[0].rows.items():
        del row["Edges"]
        for system, cell in row.items():
            table.put(system, work.removesuffix(" of silicon"), without_ratio(cell))
    return str(table)


def bullet(run: Programs) -> str:
    """A table for each scene. The program has one size, so a rehearsal runs it in full."""
    heading, *rows = cells_in(output_of(run.build / "tests/peers/bullet_broadphases"))
    tables: list[Table] = []
    for scene, call, *times, _ in rows:
        if scene:
            tables.append(Table(f"µs, {scene}"))
        for system, time in zip(heading[2:-1], times, strict=True):
            tables[-1].put(system, call.removesuffix(" long").capitalize(), time)
    return "\n\n".join(map(str, tables))


def sweeps(run: Programs) -> str:
    program = run.build / "tests/peers/nearpairs_sweeps"
    tables = tables_in(output_of(program, "--boxes", run.scaled(100_000)))
    for table in tables:
        for row in table.rows.values():
            del row["Over the first"]
    return "\n\n".join(map(str, tables))


def lammps(run: Programs) -> str:
    cells = 4 if run.is_rehearsal else 40
    found = run.script("tests/peers/lammps_melt.py", run.command, "--cells", cells)[0]
    table = Table(found.title)
    table.take_times(found)
    return str(table)


# A row's options for `nearpairs bench`.
COSTS = {
    "Periodic": "--periodic box",
    "float64": "--float64",
    "Sorted pairs": "--sorted",
    "Half lists": "--lists half",
    "Full lists": "--lists full",
    "Full lists with distances": "--lists full --distances",
    "Contact events": "--events --move 0.02",
    "A margin, moving slowly": "--margin 0.1 --drift 0.002 --frames 50",
    "The tree": "--method tree",
    "No vector instructions": "--simd portable",
}


def costs(run: Programs) -> str:
    count = run.scaled(MILLION)
    best: dict[tuple[str, str], float] = {}
    for _ in range(2):  # The rows take turns, so that noise falls on all alike.
        for label, options in ({"Plain": ""} | COSTS).items():
            scenes = ["--scene", "gas3d,fluid3d", "--n", count, "--frames", 3]
            for line in run.bench(*scenes, *options.split()):
                ms = line["mean_ms" if line["margin"] else "min_ms"]  # A mean includes rebuilds.
                best[label, line["scene"]] = min(ms, best.get((label, line["scene"]), ms))
    table = Table(f"{count:,} spheres")
    for (label, scene), ms in best.items():
        if label in COSTS:
            table.put(label, scene, rounded(ms / best["Plain", scene]))
    return str(table)


def uneven(run: Programs) -> str:
    count = run.scaled(MILLION)
    with tempfile.TemporaryDirectory() as folder:
        run.script("tools/uneven_scenes.py", folder, count)
        times = {path.stem: run.bench(path)[0]["min_ms"] for path in Path(folder).iterdir()}
    even = times.pop("gas")
    slowest = max(times, key=times.__getitem__)
    return (
        f"Of {len(times)} such scenes of {count:,} spheres, the median takes "
        f"{rounded(statistics.median(times.values()) / even)} times as long as an even gas, and\n"
        f"the slowest, `{slowest}`, {rounded(times[slowest] / even)} times."
    )


def mpi(run: Programs) -> str:
    count = run.scaled(4 * MILLION)
    mpirun = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", 2]
    bench = ["bench", "--backend", "cpu", "--scene", "gas3d", "--n", count, "--frames", 9, "--json"]
    lines = map(json.loads, output_of(*mpirun, run.build / "nearpairs-mpi", *bench).splitlines())
    two = next(line for line in lines if line["scaling"] == "strong" and line["ranks"] == 2)
    return f"On {count:,} spheres, two ranks are {rounded(two['speedup'])} times as fast as one."


BESIDE_PEERS = [versions, spheres, boxes, queries, bullet, python, graphs, lammps]
ALONE = [costs, uneven, sweeps, mpi]
PARTS: dict[str, Callable[[Programs], str]] = {part.__name__: part for part in BESIDE_PEERS + ALONE}
