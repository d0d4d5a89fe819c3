"""Runs seeded random flows with Sluice, and their SQL with DuckDB, and checks that the records agree, in order."""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections import Counter
from datetime import date, timedelta
from pathlib import Path
from random import Random

import duckdb

from random_flows import LAYOUT, Flow, Stream
from random_formulas import TEXTS

FLOWS_AT_ONCE = 50


def make_table(db: duckdb.DuckDBPyConnection, path: Path, random: Random, rows: int) -> None:
    """Writes a file, which each side reads for itself."""

    def line() -> str:
        cells = [
            str(random.randint(-2, 4)),
            str(random.randint(-9999, 9999)),
            f"{random.choice([random.randint(-300, 300), 100, 200]) / 100:.2f}",
            f"{random.randint(-99_999, 99_999) / 1000:.3f}",
            '"' + random.choice(TEXTS).replace('"', '""') + '"',
            f"k{random.randrange(rows)}",
            str(date(2023, 12, 20) + timedelta(random.choice([random.randrange(5), random.randrange(-800, 800)]))),
            random.choice(["true", "false"]),
        ]
        kept = random.randrange(len(cells))  # as Sluice skips a line of only separators
        return ",".join(cell * (i == kept or random.random() < 0.85) for i, cell in enumerate(cells)) + "\n"

    path.write_text(",".join(f.text for f in LAYOUT) + "\n" + "".join(line() for _ in range(rows)), encoding="utf-8")
    columns = {f.text: f.sql_type for f in LAYOUT}
    read = f"read_csv('{path}', columns = {columns}, header = true, auto_detect = false, allow_quoted_nulls = false)"
    db.execute(f"CREATE TABLE {path.stem} AS SELECT row_number() OVER () AS o, * FROM {read}")


def difference(db: duckdb.DuckDBPyConnection, flow: Flow, end: Stream, written: Path) -> tuple[str, int]:
    """Returns what differs, if anything does, and the number of records."""
    columns = ", ".join(f"{f.sql}::VARCHAR" for f in end.fields)
    sql = f"WITH {', '.join(flow.views)} SELECT {columns} FROM {end.name} ORDER BY o"
    want, got = db.execute(sql).fetchall(), []
    for line in written.read_text(encoding="utf-8").split("\n")[:-1]:
        record = json.loads(line, parse_int=str, parse_float=str)
        got.append(tuple(json.dumps(v) if isinstance(v, bool) else v for v in (record[f.text] for f in end.fields)))
    if got == want:
        return "", len(got)
    first = next((f"{a}, and DuckDB {b}" for a, b in zip(got, want, strict=False) if a != b), "a part of DuckDB's")
    return "\n".join([f"Sluice has {first} ({len(got)} and {len(want)} records) for", *flow.objects, sql]), len(got)


def compare(sluice: Path, seed: int, counts: Counter[str]) -> None:
    random, db = Random(seed), duckdb.connect()
    sizes = [random.choice([0, 1, 2, 9]), 12, 20, 40, 40, 90, 150, random.choice([300] * 4 + [12_000])]
    tables = {f"table{i}": rows for i, rows in enumerate(sizes)}
    db.execute("SET threads = 1")
    with tempfile.TemporaryDirectory(prefix="sluice-opinion-") as name:
        folder, flows = Path(name), [Flow(random, f"f{i}", tables) for i in range(FLOWS_AT_ONCE)]
        for table, rows in tables.items():
            make_table(db, folder / f"{table}.csv", random, rows)
        ends, lines = [flow.build() for flow in flows], ["sluice: 1\nobjects:"]
        for flow, end in zip(flows, ends, strict=True):
            output = f"{{name: {flow.prefix}, kind: json-destination, from: {end.name}, path: {flow.prefix}.jsonl}}"
            lines += [*flow.objects, output]
        (folder / "all.flow").write_text("\n  - ".join(lines) + "\n", encoding="utf-8")
        done = subprocess.run([sluice, "run", folder / "all.flow"], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"seed {seed}: {done.stderr[-2000:]}")
        for flow, end in zip(flows, ends, strict=True):
            differs, records = difference(db, flow, end, folder / f"{flow.prefix}.jsonl")
            if differs:
                sys.exit(f"seed {seed}: {differs}")
            counts.update(flows=1, objects=len(flow.objects), records=records, empty=records == 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sluice", type=Path, help="the program")
    parser.add_argument("--flows", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0, help=f"the first; each makes {FLOWS_AT_ONCE} flows")
    args = parser.parse_args()

    counts: Counter[str] = Counter()
    for seed in range(args.seed, args.seed + math.ceil(args.flows / FLOWS_AT_ONCE)):
        compare(args.sluice, seed, counts)
    print("{flows:,} flows of {objects:,} objects agree in {records:,} records; {empty:,} have none".format_map(counts))


if __name__ == "__main__":
    main()
