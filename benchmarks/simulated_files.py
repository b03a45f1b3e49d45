"""Large simulated input files, cached in a directory."""

import json
from datetime import date, timedelta
from itertools import product
from pathlib import Path

import duckdb

from churnline.sql import quote_literal

_UNIFORM = "create macro uniform(salt, n) as (hash(xor(hash(n), hash(salt))) >> 11) / 2 ** 53"


def write_scores(directory: Path, row_count: int, suffix: str = "parquet") -> Path:
    return _write_if_missing(
        directory / f"scores_{row_count}.{suffix}",
        f"""
        select n as customer_id, 0.8 * uniform('score', n) ** 3 as score,
            (uniform('label', n) < score)::integer as is_churned
        from range({row_count}) as numbers (n)
        """,
    )


def write_customers(
    directory: Path, row_count: int, column_count: int, labelled_count: int | None = None
) -> Path:
    """Write a customer table. Every third feature is text; only x1 and x2 are predictive."""
    features = [
        f"round(100 * uniform({index}, n), 2) as x{index}"
        if index % 3
        else f"['red', 'green', 'blue'][1 + floor(3 * uniform({index}, n))::integer] as x{index}"
        for index in range(1, column_count + 1)
    ]
    return _write_if_missing(
        directory / f"customers_{row_count}_{column_count}.csv",
        f"""
        select 'C' || n as customer_id, {", ".join(features)},
            case when n < {labelled_count or row_count}
                then if(uniform('label', n) < x1 * x2 / 12000, 'Yes', 'No')
            end as is_churned
        from range({row_count}) as numbers (n)
        """,
    )


def write_events(directory: Path, row_count: int, events_per_customer: int) -> Path:
    """Write 21 months of orders sorted by time. The order rate declines before churn."""
    return _write_if_missing(
        directory / f"events_{row_count}_{events_per_customer}.parquet",
        f"""
        with drawn as (
            select n,
                floor(uniform('who', n) ** 1.5 * {row_count // events_per_customer})::bigint
                    as customer_id,
                floor(900 * uniform('joins', customer_id)) - 360 as joins,
                joins + 400 + 700 * uniform('stays', customer_id) as leaves,
                greatest(joins, 0) as first_day,
                first_day + (least(leaves, 622) - first_day)
                * if(leaves < 622, 1 - sqrt(uniform('when', n)), uniform('when', n)) as day
            from range({row_count}) as numbers (n)
        )
        select customer_id, timestamp '2025-01-01' + to_seconds(floor(day * 86400)) as event_at,
            round(5 + 100 * uniform('amount', n) ** 2, 2) as amount
        from drawn
        order by event_at
        """,
    )


def write_messy_events(directory: Path, suffix: str) -> Path:
    return _write_if_missing(
        directory / f"untidy_events.{suffix}",
        f"""
        select md5(customer_id::varchar)::uuid::varchar as customer_id, event_at,
            ['login', 'page view', 'Purchase', 'support_ticket_opened', 'search', 'add to cart']
            [1 + floor(6 * uniform('type', event_at))::integer] as event_type,
            if(event_type = 'Purchase', amount, null) as amount
        from {quote_literal(write_events(directory, 6_000_000, 30))}
        order by uniform('place', event_at)
        """,
    )


def write_invoices(directory: Path, customer_count: int) -> Path:
    """Write one row per paid month over three years. Mean lifetime increases with mrr."""
    return _write_if_missing(
        directory / f"invoices_{customer_count}.parquet",
        f"""
        with drawn as (
            select 'cus_' || n as customer_id, 10 * ceil(4 * uniform('plan', n)) as mrr,
                date '2023-07-01' + floor(1095 * uniform('joins', n))::integer as joined_on,
                unnest(range(ceil(-ln(uniform('stays', n)) * (10 + mrr))::integer)) as month
            from range({customer_count}) as numbers (n)
        )
        select customer_id, (joined_on + to_months(month))::date as started_at,
            (joined_on + to_months(month + 1))::date as ended_at, mrr
        from drawn
        where started_at < date '2026-07-01'
        order by started_at
        """,
    )


def write_earlier_runs(history_directory: Path, week_count: int) -> None:
    """Copy the only run in `history_directory` to each of the previous `week_count` weeks."""
    [run] = history_directory.glob("*.parquet")
    with duckdb.connect() as connection:
        [(details, last_date)] = connection.sql(
            f"select max(details), max(prediction_date) from {quote_literal(run)}"
        ).fetchall()
    for week in range(1, week_count + 1):
        shifted_details = json.loads(details)
        for forecast, name in product(shifted_details["forecasts"], ["label_from", "label_until"]):
            forecast[name] = str(date.fromisoformat(forecast[name]) - timedelta(weeks=week))
        day = last_date - timedelta(weeks=week)
        run_id = f"{day:%Y%m%d}T{0:012}"
        _write_if_missing(
            history_directory / f"run_{day}_{run_id}.parquet",
            f"""
            select * replace (
                '{run_id}' as run_id, prediction_date - {7 * week} as prediction_date,
                if(details is null, null, {quote_literal(json.dumps(shifted_details))}) as details
            )
            from {quote_literal(run)}
            """,
        )


def _write_if_missing(path: Path, query: str) -> Path:
    if not path.exists():
        temporary_file = path.with_name(f"draft{path.suffix}")
        with duckdb.connect(
            config={"memory_limit": "4GB", "temp_directory": str(path.parent)}
        ) as connection:
            connection.execute(_UNIFORM)
            connection.execute(f"copy ({query}) to ?", [str(temporary_file)])
        temporary_file.rename(path)
    return path
