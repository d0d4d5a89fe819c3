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
from make_data import NAMES, Recipe, relation
from peers import DEDUPE_SORT_SQL


@dataclass
class Job:
    flow: str
    files: Callable[[Recipe], dict[str, str]]
    sql: str


def shuffled(count: int) -> str:
    """Each number below count once, as i goes from 1 to count."""
    return f"(i * 2147483647 % {count})"


def parcels(r: Recipe, skewed: bool) -> dict[str, str]:
    count = int(10_000_000 * r.scale)
    code = f"if(i % 2 = 0, 1, {shuffled(count)})" if skewed else shuffled(count)
    return {
        "parcels.csv": f"""SELECT i AS parcel, 'PX' || (i - 1) AS code, DATE '2020-01-01' + {r.number(1, 2000)} AS sent,
            {r.one_of(2, NAMES)} || ' ' || {r.number(3, 50_000)} || ' Ltd' AS sender {r.rows(10_000_000)}""",
        "scans.csv": f"""SELECT 'PX' || {code} AS code, i AS scan, {r.money(4, 50_000)} AS weight,
            'left at the depot ' || {r.number(5, 10_000_000)} AS note {r.rows(10_000_000)}""",
    }


def payments(r: Recipe) -> dict[str, str]:
    account = f"'AC' || {shuffled(int(20_000_000 * r.scale))}"
    return {"payments.csv": f"SELECT i AS id, {account} AS account, {r.money(1, 100_000)} AS amount {r.rows(30_000_000)}"}


JOIN_SQL = """FROM 'parcels.csv' JOIN read_csv('scans.csv', types = {'weight': 'DECIMAL(18,2)'}) USING (code)
    ORDER BY parcel, scan"""
GROUPS_SQL = """SELECT account, sum(amount) AS total, count(*) AS payments
    FROM read_csv('payments.csv', types = {'amount': 'DECIMAL(18,2)'}) GROUP BY account ORDER BY min(id)"""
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
        if not runs[0][2]:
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
    parser.add_argument("--without", nargs="*", default=[], choices=["free", "duckdb"], help="runs to leave out")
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
            compare(name, {tool: tools[tool] for tool in tools if tool not in args.without}, Path(folder), args.rounds)


if __name__ == "__main__":
    main()
