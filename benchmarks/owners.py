"""Measure what 500 owners add to a build of a million simulated live customers."""

import tempfile
from pathlib import Path

import duckdb

from measure import run_churnline

SCORES = """
    select
        'c' || range as customer_id,
        (hash(range, 1) / 2 ** 64) ** 3 as score,
        if(range < 200000, hash(range, 2) / 2 ** 64 < score, null) as is_churned,
        round(exp(4 + 3 * (hash(range, 3) / 2 ** 64))) as customer_value,
        'owner ' || hash(range) % 500 as manager
    from range(1200000)
"""
COSTS = {
    "list": ["call,,,300,15,0.3"],
    "plan": ["call,spring,900000,300,15,0.3", "email,spring,,300,1,0.03"],
}
HEADER = "scenario,plan,plan_budget,customer_value,contact_cost,save_rate"


def measure_build(directory: Path, rows: list[str], has_owners: bool) -> float:
    """Returns the faster of two builds. Either way, at most 20,000 customers are called."""
    limit_column, limit = ("max_flagged_per_owner", 40) if has_owners else ("max_flagged", 20000)
    lines = [f"{HEADER},{limit_column}", f"{rows[0]},{limit}", *(f"{row}," for row in rows[1:])]
    (directory / "costs.csv").write_text("\n".join(lines))
    arguments = [
        *("build", "--scores", directory / "scores.parquet", "--costs", directory / "costs.csv"),
        *("--out", directory / "out.duckdb", *("--owner-column", "manager") * has_owners),
    ]
    return min(run_churnline(*arguments).seconds for _ in range(2))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        duckdb.sql(SCORES).write_parquet(str(directory / "scores.parquet"))
        for case, rows in COSTS.items():
            without, with_owners = (measure_build(directory, rows, flag) for flag in (False, True))
            print(
                f"{case}: {without:.1f} s, and {with_owners / without:.2f} times that with owners"
            )


if __name__ == "__main__":
    main()
