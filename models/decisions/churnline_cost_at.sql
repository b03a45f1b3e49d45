{{ config(
    materialized='churnline_table_macro',
    enabled=churnline.prices_cutoffs(),
    meta={'parameters': ['cutoff', 'cost_fn', 'cost_fp', 'cost_tp := 0', 'cost_tn := 0']},
) }}

{#- Omit the database name, so that the macro still works after the database file is renamed. #}
{% set steps = ref('int_churnline__count_steps').include(database=false) %}
{% set quantile_cutoffs = ref('int_churnline__quantile_cutoffs').include(database=false) %}
{% set splits = ref('int_churnline__split_sizes').include(database=false) %}

with costs as (
    {{ churnline.select_what_if_costs() }}
),

-- The nearest quantile cutoff at or above the cutoff, per split.
upper_bounds as (
    select splits.partition_id, min(quantiles.cutoff) as quantile_cutoff
    from {{ splits }} as splits
    left join {{ quantile_cutoffs }} as quantiles
        on
            splits.score_set = quantiles.score_set and splits.split = quantiles.split
            and quantiles.cutoff >= {{ churnline.cast_what_if_cutoff() }}
    where splits.score_set = 'main'
    group by splits.partition_id
),

-- The steps are stored in sorted order, so only those between the cutoff and the upper bound are scanned.
cumulative_counts as (
    select steps.partition_id, max(steps.tp) as tp, max(steps.fp) as fp
    from {{ steps }} as steps
    where
        steps.cutoff >= {{ churnline.cast_what_if_cutoff() }}
        and steps.cutoff <= (select max(coalesce(upper_bounds.quantile_cutoff, 'infinity'::double)) from upper_bounds)
    group by steps.partition_id
),

chosen as (
    select
        splits.*,
        coalesce(cumulative_counts.tp, 0) as tp,
        coalesce(cumulative_counts.fp, 0) as fp
    from {{ splits }} as splits
    left join cumulative_counts on splits.partition_id = cumulative_counts.partition_id
    where splits.score_set = 'main'
),

counts as (
    select
        split,
        is_reporting_split,
        {{ churnline.cast_what_if_cutoff() }} as cutoff,
        {{ churnline.select_count_columns('chosen') }}
    from chosen
)

select
    counts.*,
    {{ churnline.select_cost_columns('counts', 'costs') }}
from counts
cross join costs
