"""Times `cxtm canon` on graphs of several shapes, beside two implementations of RDFC-1.0.

It fails if two shuffles of one graph get different canonical forms.
"""

import argparse
import filecmp
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

SHAPES = {
    "plain": 1_000_000,
    "list": 100_000,
    "twins": 100_000,
    "btwins": 100_000,
    "cycle": 10_000,
    "clique": 30,
}
OXIGRAPH = """
import sys, pyoxigraph as ox
dataset = ox.Dataset(ox.parse(path=sys.argv[1]))
dataset.canonicalize(ox.CanonicalizationAlgorithm.RDFC_1_0)
sys.stdout.writelines(sorted(f"{quad} .\\n" for quad in dataset))
"""
CANONIZE = """
const text = require("fs").readFileSync(process.argv[1], "utf8");
const {canonize, NQuads} = require("rdf-canonize");
// Its parser compares each quad with all before it, so it is given a line at a time.
const dataset = text.split("\\n").flatMap((line) => NQuads.parse(line));
canonize(dataset, {algorithm: "RDFC-1.0", maxWorkFactor: Infinity}).then((quads) => process.stdout.write(quads));
"""
PEERS = {
    "rdf-canonize": ["node", "-e", CANONIZE],
    "pyoxigraph": [sys.executable, "-c", OXIGRAPH],
}


def measure(
    command: list[str], output: Path, patience: int
) -> tuple[float, int] | None:
    """Seconds and peak MiB, unless the command fails or takes too long."""
    with output.open("wb") as out:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=subprocess.DEVNULL)
        timer = threading.Timer(patience, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        timer.cancel()
    return None if status else (time.perf_counter() - start, usage.ru_maxrss >> 10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("generator", help="the path of gen_graph.py")
    parser.add_argument("--cxtm", default="cxtm", help="the binary to time")
    parser.add_argument("--divide", type=int, default=1, help="divide the sizes")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument(
        "--shape", action="append", choices=SHAPES, help="time only this shape"
    )
    options = parser.parse_args()
    peers = {} if options.no_peers else PEERS
    with tempfile.TemporaryDirectory() as name:
        graph, form, other = (Path(name, it) for it in ["g.nq", "form", "other"])

        def generate(shape: str, size: int, shuffle: int) -> None:
            flags = [f"--shape={shape}", f"--size={size}", f"--shuffle={shuffle}"]
            with graph.open("wb") as out:
                command = [sys.executable, options.generator, *flags]
                subprocess.run(command, stdout=out, check=True)

        def ours(output: Path, runs: int) -> tuple[float, int]:
            command = [options.cxtm, "canon", str(graph)]
            results = [measure(command, output, 90) or sys.exit(1) for _ in range(runs)]
            times, peaks = zip(*results, strict=True)
            return statistics.median(times), max(peaks)

        heads = ["Shape", "`cxtm`", "Of `plain`", "Of a tenth the size", *peers]
        print("| " + " | ".join(heads) + " |\n|" + "---|" * len(heads))
        plain = 0.0
        for shape, full_size in SHAPES.items():
            if options.shape and shape not in options.shape:
                continue
            size = max(10, full_size // options.divide)
            generate(shape, size // 10, 1)
            tenth, _ = ours(form, 5)
            generate(shape, size, 2)
            ours(other, 1)
            generate(shape, size, 1)
            seconds, peak = ours(form, 5)
            if not filecmp.cmp(form, other, shallow=False):
                sys.exit(f"the form of {shape} depends on labels or order")
            if shape == "plain":
                plain = seconds
            cells = [f"`{shape}` {size:,}", f"{seconds:.3f} s, {peak} MiB"]
            cells.append(f"{seconds / plain:.2f}" if plain else "")
            cells.append(f"{seconds / tenth:.1f}")
            for command in peers.values():
                result = measure(
                    [*command, str(graph)], other, 90 if shape == "plain" else 20
                )
                cells.append(
                    f"{result[0] / seconds:.1f} times, {result[1]} MiB"
                    if result
                    else "no answer"
                )
            print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
