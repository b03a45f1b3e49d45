{{ config(enabled=churnline.prices_cutoffs()) }}

with policies as (
    select * from {{ ref('int_churnline__policy_cutoffs') }}
    where is_feasible
),

splits as (
    select * from {{ ref('int_churnline__split_sizes') }}
),

quantiles as (
    select * from {{ ref('int_churnline__quantile_cutoffs') }}
),

count_steps as (
    select * from {{ ref('int_churnline__count_steps') }}
),

scenarios as (
    select * from {{ ref('churnline__scenarios') }}
),

-- The nearest quantile cutoff at or above a cutoff identifies the percentile that contains its counts.
percentiles as (
    select
        splits.partition_id,
        requested.cutoff,
        100 * coalesce(max(quantiles.tp + quantiles.fp), 0) // (splits.churners + splits.non_churners) as percent
    from (select distinct score_set, cutoff from policies) as requested
    inner join splits on requested.score_set = splits.score_set
    left join quantiles
        on
            splits.score_set = quantiles.score_set
            and splits.split = quantiles.split
            and requested.cutoff <= quantiles.cutoff
    group by splits.partition_id, splits.churners, splits.non_churners, requested.cutoff
),

steps as (
    select partition_id, cutoff, tp, fp, 100 * (tp + fp) // (churners + non_churners) as percent
    from count_steps
    inner join splits using (partition_id)
),

cumulative_counts as (
    select percentiles.partition_id, percentiles.cutoff, max(steps.tp) as tp, max(steps.fp) as fp
    from steps
    inner join percentiles
        on
            steps.partition_id = percentiles.partition_id
            and steps.percent = percentiles.percent
            and steps.cutoff >= percentiles.cutoff
    group by percentiles.partition_id, percentiles.cutoff
),

totals as (
    select
        policies.* exclude (is_feasible),
        splits.split,
        splits.is_reporting_split,
        splits.churners,
        splits.non_churners,
        coalesce(cumulative_counts.tp, 0) as tp,
        coalesce(cumulative_counts.fp, 0) as fp
    from policies
    inner join splits on policies.score_set = splits.score_set
    left join cumulative_counts
        on splits.partition_id = cumulative_counts.partition_id and policies.cutoff = cumulative_counts.cutoff
),

counts as (
    select
        score_set, scenario, policy, is_limited, is_in_use, split, is_reporting_split, cutoff,
        {{ churnline.select_count_columns('totals') }}
    from totals
)

select
    counts.*,
    {{ churnline.select_cost_columns('counts', 'scenarios') }}
from counts
inner join scenarios on counts.scenario = scenarios.scenario
