{{ config(enabled=churnline.prices_cutoffs()) }}

with quantile_cutoffs as (
    select * from {{ ref('int_churnline__quantile_cutoffs') }}
),

roc_convex_hull as (
    select * from {{ ref('int_churnline__roc_convex_hull') }}
),

counts as (
    select * from {{ ref('int_churnline__counts') }}
),

-- Vertices of the ROC convex hull are also bin edges, so that a discontinuity in risk is located exactly. They
-- depend on the labels, so cross-fitting uses only the quantile grid (grid_from).
edges as (
    select score_set, split, cutoff, tp + fp as flagged, true as is_grid
    from quantile_cutoffs
    union all
    select score_set, split, cutoff, tp + fp as flagged, false as is_grid
    from roc_convex_hull
),

bins as (
    select
        score_set,
        split,
        cutoff as score_from,
        lag(flagged, 1, 0) over (partition by score_set order by flagged) as rows_above,
        max(if(bool_or(is_grid), cutoff, null)) over (partition by score_set order by cutoff) as grid_from
    from edges
    where split = 'validation' and cutoff is not null
    group by score_set, split, cutoff, flagged
)

select
    bins.score_set,
    bins.score_from,
    counts.cutoff as highest_score,
    bins.grid_from
from bins
inner join counts
    on
        bins.score_set = counts.score_set
        and bins.split = counts.split
        and bins.rows_above = counts.tp + counts.fp - counts.new_tp - counts.new_fp
where counts.cutoff is not null
