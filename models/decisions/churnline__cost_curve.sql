{{ config(enabled=churnline.prices_cutoffs()) }}

with quantile_cutoffs as (
    select * from {{ ref('int_churnline__quantile_cutoffs') }}
),

hull as (
    select * from {{ ref('int_churnline__roc_convex_hull') }}
),

policies as (
    select * from {{ ref('churnline__policies') }}
),

splits as (
    select * from {{ ref('int_churnline__split_sizes') }}
),

scenarios as (
    select * from {{ ref('churnline__scenarios') }}
),

points as (
    select split, cutoff, tp, fp from quantile_cutoffs where score_set = 'main'
    union
    -- For any costs, the minimum is on the ROC convex hull.
    select split, cutoff, tp, fp from hull where score_set = 'main'
    union all
    select split, cutoff, tp, fp from policies where is_feasible
),

-- A policy cutoff may lie between two scores. Cutoffs that flag the same rows are merged into the highest.
merged as (
    select
        points.split, splits.is_reporting_split, points.tp, points.fp, splits.churners, splits.non_churners,
        if(points.tp + points.fp = 0, null, max(points.cutoff)) as cutoff
    from points
    inner join splits on points.split = splits.split and splits.score_set = 'main'
    group by points.split, splits.is_reporting_split, points.tp, points.fp, splits.churners, splits.non_churners
),

counts as (
    select split, is_reporting_split, cutoff, {{ churnline.select_count_columns('merged') }} from merged
)

select
    scenarios.scenario,
    counts.*,
    {{ churnline.select_cost_columns('counts', 'scenarios') }}
from counts
cross join scenarios
order by scenarios.scenario, counts.split, counts.flagged
