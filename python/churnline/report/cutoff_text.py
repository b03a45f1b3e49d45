"""Formats cutoffs with rounding that does not change which customers are flagged."""

from collections.abc import Iterable
from decimal import ROUND_FLOOR, ROUND_HALF_EVEN, Context

from churnline.database import Connection

# The next lower score matters only if it is within 6 significant digits of the cutoff, so an
# equi-join on adjacent logarithmic buckets finds it.
_NEXT_SCORES_QUERY = """
    select cutoff, max(score)
    from (select unnest(?::double[]) as cutoff) cross join range(-1, 2) as bucket_offsets (step)
    join query_table(?)
        on floor(1e4 * ln(abs(score) + 1e-320)) = floor(1e4 * ln(abs(cutoff) + 1e-320)) + step
    where score < cutoff
    group by cutoff
"""


def format_cutoffs(
    connection: Connection, cutoffs: Iterable[float | None], scores: str = "churnline__scores"
) -> dict[float | None, str]:
    distinct_cutoffs = list({cutoff for cutoff in cutoffs if cutoff is not None})
    next_scores = dict(
        connection.execute(_NEXT_SCORES_QUERY, [distinct_cutoffs, scores]).fetchall()
    )
    return {None: "nobody"} | {
        value: format_cutoff(value, next_scores.get(value)) for value in distinct_cutoffs
    }


def format_cutoff(cutoff: float, next_score: float | None) -> str:
    """Rounds to the fewest significant digits, at least 6, that stay in (next_score, cutoff]."""
    for digits in range(6, 17):
        for rounding in (ROUND_HALF_EVEN, ROUND_FLOOR):
            rounded = float(Context(digits, rounding).create_decimal(repr(cutoff)))
            if rounded <= cutoff and (next_score is None or rounded > next_score):
                return repr(rounded).removesuffix(".0")
    return repr(cutoff)
