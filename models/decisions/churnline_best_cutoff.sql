{{ config(
    materialized='churnline_table_macro',
    enabled=churnline.prices_cutoffs(),
    meta={'parameters': [
        'cost_fn', 'cost_fp', 'cost_tp := 0', 'cost_tn := 0', 'policy := ' ~ churnline.get_recommended_policy(),
    ]},
) }}

{#- Omit the database name, so that the macro still works after the database file is renamed. #}
{% set cutoff_ranges = ref('int_churnline__cutoff_ranges').include(database=false) %}
{% set splits = ref('int_churnline__split_sizes').include(database=false) %}

with cost_matrix as (
    {{ churnline.select_what_if_costs() }}
),

costs as (
    select
        cost_matrix.*,
        policy as requested_policy,
        case
            when cost_matrix.cost_fp <= cost_matrix.cost_tn
                then error('cost_fp must be greater than cost_tn.')
            when not exists (select 1 from {{ cutoff_ranges }} as known_ranges where known_ranges.policy = policy)
                then error('policy must be steady or cheapest.')
            else {{ churnline.compute_cost_ratio('cost_matrix') }}
        end as cost_ratio
    from cost_matrix
),

-- A cost_ratio <= 0 matches no range, and flags nobody.
chosen as (
    select
        splits.*,
        cutoff_ranges.cutoff,
        coalesce(cutoff_ranges.tp, 0) as tp,
        coalesce(cutoff_ranges.fp, 0) as fp
    from {{ splits }} as splits
    cross join costs
    left join {{ cutoff_ranges }} as cutoff_ranges
        on
            splits.score_set = cutoff_ranges.score_set
            and splits.split = cutoff_ranges.split
            and costs.requested_policy = cutoff_ranges.policy
            and {{ churnline.is_ratio_in_range('costs.cost_ratio', 'cutoff_ranges') }}
    where splits.score_set = 'main'
),

counts as (
    select
        split,
        is_reporting_split,
        cutoff,
        {{ churnline.select_count_columns('chosen') }}
    from chosen
)

select
    counts.*,
    {{ churnline.select_cost_columns('counts', 'costs') }}
from counts
cross join costs
