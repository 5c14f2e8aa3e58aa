"""The README's chart of frame time against size."""

import subprocess
from pathlib import Path

STYLE = """
set terminal pngcairo size 900,480 font 'sans,12'
set title 'Time to find every overlapping pair (lower is better)'
set xlabel 'Spheres, with about one pair each'
set ylabel 'Milliseconds for a frame'
set logscale xy
set autoscale xfix
set format x '%.0s%c'
set format y '%g'
set grid back linetype 1 linecolor rgb '#e4e4e4'
set border 3
set tics nomirror
unset mytics
set key top left Left reverse spacing 1.2
"""
COLOURS = ["#999999", "#ccbb44", "#ee6677", "#4477aa", "#228833"]
POINTS = [1, 9, 5, 7, 13]


def draw(lines: dict[str, dict[int, float]], path: Path) -> None:
    """`lines` has the milliseconds by size, for each of five names, from the slowest on."""
    plots = [
        f"'-' with linespoints linewidth 2.5 pointtype {point} linecolor rgb '{colour}' title '{name}'"
        for name, colour, point in zip(lines, COLOURS, POINTS, strict=True)
    ]
    script = f"{STYLE}plot {', '.join(plots)}\n"
    for times in lines.values():
        script += "".join(f"{size} {ms}\n" for size, ms in sorted(times.items())) + "e\n"
    gnuplot = ["gnuplot", "--default-settings"]
    drawn = subprocess.run(gnuplot, input=script.encode(), stdout=subprocess.PIPE, check=True)
    path.write_bytes(drawn.stdout)
