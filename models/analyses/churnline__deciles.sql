{{ config(enabled=churnline.prices_cutoffs()) }}

with points as (
    select * from {{ ref('int_churnline__quantile_cutoffs') }}
),

splits as (
    select * from {{ ref('int_churnline__split_sizes') }}
),

deciles as (
    select unnest(range(1, 11)) as decile
),

-- Tied scores that span a decile boundary are split by linear interpolation.
gains as (
    select
        points.split,
        deciles.decile,
        points.cutoff,
        points.churners,
        points.churners + points.non_churners as total_rows,
        points.tp - points.new_tp * (tp + fp - decile * total_rows / 10) / (new_tp + new_fp) as cumulative_tp
    from points
    cross join deciles
    where
        points.score_set = 'main'
        and 10 * (tp + fp) >= decile * total_rows
        and 10 * (tp + fp - new_tp - new_fp) < decile * total_rows
)

select
    gains.split,
    splits.is_reporting_split,
    gains.decile,
    gains.cutoff,
    10 * (cumulative_tp - lag(cumulative_tp, 1, 0) over (partition by gains.split order by decile)) / total_rows
        as churn_rate,
    churn_rate * total_rows / nullif(gains.churners, 0) as lift,
    cumulative_tp / nullif(gains.churners, 0) as gain,
    10 * gain / decile as cumulative_lift
from gains
inner join splits on gains.split = splits.split and splits.score_set = 'main'
order by gains.split, gains.decile
