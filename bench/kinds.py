"""Times every kind through `run`, `preview` and the window at two sizes, and prints a Markdown table.

Each kind stands between a CSV source and a CSV destination, so the row `delimited-source` is the floor.
"""

import argparse
import os
import re
import struct
import subprocess
import tempfile
import time
from pathlib import Path

FIELDS = """
      - {name: id}
      - {name: customer, method: random, from: 1, to: 100000}
      - {name: name, method: expression, expression: '"  Zoë Müller " + ToText(HashCode($Row) % 1000000)'}
      - {name: country, method: one-of, values: [Brazil, France, India, Japan]}
      - {name: day, method: random, type: date, from: 2020-01-01, to: 2025-12-31}
      - {name: price, method: random, type: decimal, scale: 2, from: 0, to: 500, nulls: 0.05}"""
LAYOUT = """[{name: id, type: integer}, {name: customer, type: integer}, {name: name}, {name: country},
      {name: day, type: date}, {name: price, type: decimal, scale: 2}]"""
SUBFLOW = """sluice: 1
objects:
  - {name: In, kind: subflow-input}
  - {name: Dear, kind: filter, from: In, condition: price > 100}
  - {name: Out, kind: subflow-output, from: Dear}
"""
WIDTHS = {"id": 9, "customer": 7, "name": 22, "country": 7, "day": 11, "price": 7}
COLUMNS = "columns: [" + ", ".join(f"{{name: {name}, width: {width}}}" for name, width in WIDTHS.items()) + "]"
LEVEL = "levels: [{name: All, delimiter: ','}], fields: [" + ", ".join(f"{{level: All, name: {n}}}" for n in WIDTHS) + "]"
REPORT = ", ".join(f"{{line: All, name: {name}, width: {width}}}" for name, width in WIDTHS.items())
COUNTRIES = "[Brazil, France, India, Japan]"
BY_ID = "keys: [{left: id, right: id}]"
IN_TABLE = "keys: [{field: id, table_field: id}]"

# Each kind's settings, and the output to write. A and B are two sources of the same file.
KINDS: dict[str, tuple[str, str]] = {
    "delimited-source": ("path: in.csv, layout: *layout", ""),
    "excel-source": ("path: in.xlsx, layout: *layout", ""),
    "fixed-length-source": (f"path: in.fwf, {COLUMNS}", ""),
    "json-source": ("path: in.jsonl, layout: *layout", ""),
    "xml-source": ("path: in.xml, layout: *layout", ""),
    "parquet-source": ("path: in.parquet", ""),
    "dbf-source": ("path: in.dbf, encoding: windows-1252", ""),
    "multi-level-source": (f"path: in.csv, {LEVEL}", "All"),
    "report-source": (f"path: in.fwf, lines: [{{name: All, pattern: '.'}}], fields: [{REPORT}]", ""),
    "data-generator": ("records: '${rows}', fields: [{name: a}, {name: b, method: random, to: 9}]", ""),
    "aggregate": ("from: A, fields: [{field: name, function: group-by}, {field: price, function: median}]", ""),
    "approximate-join": (
        f"from: {{left: A, right: B}}, {BY_ID}, compare: [{{left: name, right: country}}]",
        "suspicious",
    ),
    "assert": ("from: A, each: id > 0, totals: [{field: price, function: sum}], condition: price > 0", ""),
    "check-foreign-key": (f"from: {{records: A, table: B}}, {IN_TABLE}", ""),
    "cleanse": ("from: A, fields: [name], remove: [outer-whitespace, accents], case: upper", ""),
    "constant": ("from: A, value: x", ""),
    "convert": ("from: A, fields: [{field: day, type: text, format: dd MMM yyyy}]", ""),
    "data-quality-rules": ("from: A, rules: [{condition: price > 5, severity: warning}]", ""),
    "denormalize": (f"from: A, keys: [id], driver: country, values: {COUNTRIES}", ""),
    "distinct": ("from: A, keys: [name], keep: last", ""),
    "expression": ("from: A, fields: [{name: net, expression: 'Round(price / 1.19, 2)'}]", ""),
    "file-lookup": (f"from: A, path: in.csv, {IN_TABLE}", ""),
    "filter": ("from: A, condition: price > 100", ""),
    "intersection": (f"from: {{left: A, right: B}}, {BY_ID}", ""),
    "join": (f"from: {{left: A, right: B}}, type: full, {BY_ID}", ""),
    "key-generator": ("from: A, parts: [{field: name, length: 6, keep: letters, remove_accents: true}]", ""),
    "list-lookup": ("from: A, keys: [country], list: [{source: India, value: IN}]", ""),
    "lookup": ("from: {records: A, table: B}, keys: [{field: id, table_field: id, to: id}]", ""),
    "merge": ("from: A, keys: [customer], version: day, fields: [{field: price, precedence: [2024-01-01]}]", ""),
    "messages": ("from: A", ""),
    "normalize": ("from: A, mode: split, field: name, separator: ü", ""),
    "partition": ("from: A, method: hash, keys: [name], parts: 8", "part-1"),
    "pivot": (f"from: A, keys: [name], column: country, values: {COUNTRIES}, field: price", ""),
    "reconcile": ("from: {first: A, second: B}, keys: [id]", ""),
    "rename": ("from: A, fields: [{field: id, as: key}]", ""),
    "route": ("from: A, rules: [{name: Dear, condition: price > 100}, {name: Old, condition: id < 9}]", "Dear"),
    "sample": ("from: A, method: random, share: 0.5", ""),
    "scd": ("from: {records: A, dimension: B}, keys: [id]", "unchanged"),
    "select": ("from: A, fields: [name, id]", ""),
    "sequence": ("from: A", ""),
    "sequence-checker": ("from: A, keys: [{field: id}], unique: true", ""),
    "sort": ("from: A, keys: [{field: name}, {field: day}]", ""),
    "sorted-merge": ("from: {a: A, b: B}, keys: [{field: id}]", ""),
    "subflow": ("from: A, path: sub.flow", ""),
    "switch": ("from: A, field: country, cases: [{case: India, output: IN}, {default: true, output: XX}]", ""),
    "tree-join": ("from: {parent: A, child: B}, nodes: [{input: child, name: same, keys: [id]}]", ""),
    "tree-transform": ("from: A, fields: [{name: dear, expression: price > 100}]", ""),
    "union": ("from: {a: A, b: B}", ""),
    "unpivot": ("from: A, fields: [id, customer], name_as: what", ""),
    "variables": ("from: A, variables: [{name: rate, type: decimal, value: 0.2}]", ""),
    "window": ("from: A, group_by: [customer], order_by: [{field: day}], fields: [{function: next, field: price}]", ""),
    "delimited-destination": ("from: A, path: out.csv, delimiter: tab, encoding: windows-1252", ""),
    "excel-destination": ("from: A, path: out.xlsx", ""),
    "fixed-length-destination": (f"from: A, path: out.fwf, {COLUMNS}", ""),
    "json-destination": ("from: A, path: out.json", ""),
    "xml-destination": ("from: A, path: out.xml", ""),
    "parquet-destination": ("from: A, path: out.parquet", ""),
    "template-destination": ("from: A, path: out.html, record: '<li>{{name}}: {{price}}</li>'", ""),
    "record-log": ("from: A, path: out.csv", ""),
    "trash": ("from: A", ""),
}
DESTINATIONS = {kind for kind in KINDS if kind.endswith("-destination")} | {"record-log", "trash"}
# The destination and the settings that make each input.
MAKERS = {
    "in.csv": "delimited-destination",
    "in.xlsx": "excel-destination",
    "in.fwf": f"fixed-length-destination, {COLUMNS}",
    "in.jsonl": "json-destination",
    "in.xml": "xml-destination",
    "in.parquet": "parquet-destination",
}


def flow(kind: str, rows: int) -> str:
    settings = KINDS[kind][0]
    lines = [f"{{name: It, kind: {kind}, {settings.replace('*layout', LAYOUT)}}}"]
    for name in "AB":
        if f": {name}" in settings:
            lines.append(f"{{name: {name}, kind: delimited-source, path: in.csv, layout: {LAYOUT}}}")
    if kind not in DESTINATIONS:
        lines.append(f"{{name: Output, kind: delimited-destination, from: {port(kind)}, path: out.csv}}")
    return f"sluice: 1\nparameters: [{{name: rows, default: {rows}}}]\nobjects:\n  - " + "\n  - ".join(lines) + "\n"


def port(kind: str) -> str:
    return f"It/{KINDS[kind][1]}".rstrip("/")


def measure(folder: Path, *command: str) -> tuple[float, int]:
    """Returns a command's seconds, and its peak memory in MB."""
    for old in folder.glob("out.*"):
        old.unlink()
    start = time.perf_counter()
    timed = ["/usr/bin/time", "-f", "%M", *command]
    done = subprocess.run(timed, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed in {folder}: {done.stderr}")
    return time.perf_counter() - start, int(done.stderr.split()[-1]) // 1000


def in_window(tests: Path, folder: Path, kind: str) -> list[float]:
    """Returns the seconds to a preview's first rows and to its last, and those of a run."""
    for old in folder.glob("out.*"):
        old.unlink()
    command = [str(tests), "-test.run=none", "-test.bench=Window", "-test.benchtime=1x"]
    variables = os.environ | {"SLUICE_FLOW": str(folder / "it.flow"), "SLUICE_PORT": port(kind)}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{kind} failed in the window: {done.stdout}")
    return [float(re.findall(rf"(\S+) s/{unit}", done.stdout)[0]) for unit in ("first-rows", "preview", "run")]


def write_dbase(folder: Path, rows: int) -> None:
    """Makes a table of the fixed-length records, as Sluice writes none."""
    types = {"id": (b"N", 0), "customer": (b"N", 0), "price": (b"N", 2)}
    with (folder / "in.dbf").open("wb") as table, (folder / "in.fwf").open(encoding="utf-8") as lines:
        table.write(struct.pack("<4BIHH20x", 3, 24, 1, 1, rows, 33 + 32 * len(WIDTHS), 1 + sum(WIDTHS.values())))
        for name, width in WIDTHS.items():
            letter, places = types.get(name, (b"C", 0))
            table.write(struct.pack("<11sc4xBB14x", name.encode(), letter, width, places))
        table.write(b"\r")
        table.writelines(b" " + line.rstrip("\n").encode("cp1252") for line in lines)


def prepare(sluice: str, rows: int) -> Path:
    """Returns a folder with that many records in each format, and a tenth as many in a workbook."""
    folder = Path(tempfile.gettempdir()) / f"sluice-kinds-{rows}"
    folder.mkdir(exist_ok=True)
    (folder / "sub.flow").write_text(SUBFLOW)
    for name, maker in MAKERS.items():
        count = rows // 10 if name == "in.xlsx" else rows
        if not (folder / name).exists():
            (folder / "make.flow").write_text(
                f"sluice: 1\nobjects:\n  - name: A\n    kind: data-generator\n    records: {count}\n    fields:{FIELDS}\n"
                f"  - {{name: B, kind: {maker}, from: A, path: {name}}}\n"
            )
            measure(folder, sluice, "run", "make.flow")
    if not (folder / "in.dbf").exists():
        write_dbase(folder, rows)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(KINDS), help="all by default")
    parser.add_argument("--sluice", type=Path, required=True)
    parser.add_argument("--window", type=Path, required=True, help="the compiled tests of the package ui")
    parser.add_argument("--rows", type=int, default=1_000_000, help="the small size; the large one is ten times that")
    parser.add_argument("--rounds", type=int, default=2, help="of `run`, whose best counts")
    args = parser.parse_args()
    sluice = str(args.sluice.resolve())

    print("| Kind | `run` | Growth | MB | `preview` | Window: first rows | All rows | Run |\n" + "|---" * 8 + "|")
    for kind in args.kinds:
        sizes = []
        for rows in (args.rows, 10 * args.rows):
            size = rows // 10 if kind == "excel-destination" else rows
            folder = prepare(sluice, size)
            (folder / "it.flow").write_text(flow(kind, size))
            run, memory = min(measure(folder, sluice, "run", "it.flow") for _ in range(args.rounds))
            preview = measure(folder, sluice, "preview", "it.flow", port(kind))[0]
            sizes.append([run, memory, preview, *in_window(args.window.resolve(), folder, kind)])
        cells = [" / ".join(f"{n:.2f}" if isinstance(n, float) else str(n) for n in pair) for pair in zip(*sizes, strict=True)]
        cells.insert(1, f"{sizes[1][0] / sizes[0][0]:.1f}")
        print(f"| `{kind}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
