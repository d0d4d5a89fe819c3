"""Runs jobs without a memory budget and with one, beside DuckDB under the same limit, and checks that the bytes agree."""

import argparse
import hashlib
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from compare import HERE, timed
from make_data import Recipe, relation
from peers import DEDUPE_SORT_SQL
from shape_peers import GROUPS_SQL, JOIN_SQL
from shapes import parcels, payments


@dataclass
class Job:
    flow: str
    files: Callable[[Recipe], dict[str, str]]
    sql: str


JOBS = {
    "dedupe-sort": Job("dedupe-sort", lambda r: {"orders.csv": f"{r.orders()} {r.rows(5_000_000)}"}, DEDUPE_SORT_SQL),
    "large-join": Job("large-join", lambda r: parcels(r, skewed=False), JOIN_SQL),
    "skewed-join": Job("large-join", lambda r: parcels(r, skewed=True), JOIN_SQL),
    "many-groups": Job("many-groups", payments, GROUPS_SQL),
}
DUCKDB = """import duckdb, sys
duckdb.sql("SET enable_progress_bar = false")
duckdb.sql(f"SET memory_limit = '{sys.argv[1]}'")
try:
    duckdb.sql(sys.argv[2]).write_csv("out.csv")
except duckdb.OutOfMemoryException:
    print("out of memory")"""


def compare(name: str, tools: dict[str, list[str]], folder: Path, rounds: int) -> None:
    cells, seconds, digests = [], {}, set()
    for tool, command in tools.items():
        runs = [timed(command, folder) for _ in range(rounds)]
        seconds[tool] = statistics.median(run[0] for run in runs)
        cells.append(f"{tool} " + (runs[0][2].strip() or f"{seconds[tool]:.2f} s {max(run[1] for run in runs):.0f} MB"))
        if not runs[0][2] and tool != "sort":
            with (folder / "out.csv").open("rb") as written:
                digests.add(hashlib.file_digest(written, "sha1").digest())
        (folder / "out.csv").unlink(missing_ok=True)
    if "free" in seconds:
        cells.append(f"{seconds['budget'] / seconds['free']:.2f} times as long")
    print(f"{name:12} {' | '.join(cells)}", flush=True)
    if len(digests) != 1:
        sys.exit("the results differ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sluice", type=Path, help="the program")
    parser.add_argument("jobs", nargs="*", default=list(JOBS), help=f"any of {', '.join(JOBS)}; all by default")
    parser.add_argument("--memory", default="200MB")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every row count")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--without", nargs="*", default=[], choices=["free", "duckdb", "sort"], help="runs to leave out")
    args = parser.parse_args()

    for name in args.jobs:
        job = JOBS[name]
        with tempfile.TemporaryDirectory(prefix="sluice-bench-") as folder:
            for file, query in job.files(Recipe(args.seed, args.scale)).items():
                relation(query).write_csv(f"{folder}/{file}")
            run = [str(args.sluice.resolve()), "run", shutil.copy(HERE / "flows" / f"{job.flow}.flow", folder)]
            tools = {
                "free": run,
                "budget": [*run, "--memory", args.memory],
                "duckdb": [sys.executable, "-c", DUCKDB, args.memory, job.sql],
            }
            if name == "dedupe-sort":  # other work, which shows how a sort grows on this machine
                size = args.memory.removesuffix("B")
                tools["sort"] = ["env", "LC_ALL=C", "sort", "-S", size, "-st,", "-k6,6r", "-o", "out.csv", "orders.csv"]
            compare(name, {tool: tools[tool] for tool in tools if tool not in args.without}, Path(folder), args.rounds)


if __name__ == "__main__":
    main()
