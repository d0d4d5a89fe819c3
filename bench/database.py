"""Loads and unloads a PostgreSQL table with psql's \\copy and with Sluice in turn, and prints ratios."""

import argparse
import filecmp
import os
import shutil
import statistics
import sys
from functools import partial
from pathlib import Path

from compare import HERE, data_folder, timed

COLUMNS = """order_id bigint, customer_id bigint, customer text, country text, product text,
    order_date date, quantity bigint, unit_price numeric(12,2), status text, note text"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sluice", type=Path, help="the program")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the 5 million rows")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    folder, address = data_folder(args.seed, args.scale), os.environ["SLUICE_TEST_POSTGRES"]
    os.environ["PGPASSWORD"] = os.environ["SLUICE_TEST_PASSWORD"]
    os.environ["PGSSLMODE"] = "disable"  # as for Sluice on loopback

    def psql(*commands: str) -> tuple[float, float, str]:
        return timed(["psql", "-XAtq", address.partition("?")[0], *(f"-c{each}" for each in commands)], folder)

    def sluice(flow: str) -> tuple[float, float, str]:
        shutil.copy(HERE / "flows" / flow, folder)
        return timed([str(args.sluice.resolve()), "run", flow, "--connection", f"db={address}"], folder)

    loads = {"psql": partial(psql, r"\copy orders from orders.csv csv header"), "sluice": partial(sluice, "load.flow")}
    unloads = {
        "psql": partial(psql, r"\copy orders to out-psql.csv csv header"),
        "sluice": partial(sluice, "unload.flow"),
    }
    runs: dict[tuple[str, str], list[tuple[float, float, str]]] = {}
    sums = set()
    for _ in range(args.rounds):
        for tool, load in loads.items():
            psql("DROP TABLE IF EXISTS orders", f"CREATE TABLE orders ({COLUMNS})", "CHECKPOINT")
            runs.setdefault(("load", tool), []).append(load())
            sums.add(psql("SELECT count(*), sum(hashtext(orders::text)) FROM orders")[2])
        psql("VACUUM orders", "CHECKPOINT")
        for tool, unload in unloads.items():
            (folder / f"out-{tool}.csv").unlink(missing_ok=True)
            runs.setdefault(("unload", tool), []).append(unload())
    psql("DROP TABLE orders")
    if len(sums) != 1 or not filecmp.cmp(folder / "out-psql.csv", folder / "out-sluice.csv", shallow=False):
        sys.exit("the results differ")

    for job in ("load", "unload"):
        seconds = {tool: statistics.median(each[0] for each in runs[job, tool]) for tool in loads}
        cells = [f"{tool} {seconds[tool]:.2f} s {max(each[1] for each in runs[job, tool]):.0f} MB" for tool in loads]
        print(f"{job:7} {' | '.join(cells)} | {seconds['sluice'] / seconds['psql']:.2f} times as long")


if __name__ == "__main__":
    main()
