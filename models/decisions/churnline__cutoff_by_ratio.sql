{{ config(materialized='view', enabled=churnline.prices_cutoffs()) }}

with scenarios as (
    select * from {{ ref('churnline__scenarios') }}
),

ranges as (
    select * from {{ ref('churnline__break_even_ranges') }}
),

ratios as (
    select unnest(range(1, 100)) / 10 as cost_ratio
    union
    select unnest(range(10, 100)) as cost_ratio
    union
    select unnest(range(100, 1001, 10)) as cost_ratio
    union
    select cost_ratio from scenarios
)

select
    ranges.policy,
    ratios.cost_ratio,
    ranges.* exclude (policy, cost_ratio_from, cost_ratio_to)
from ratios
inner join ranges on {{ churnline.is_ratio_in_range('ratios.cost_ratio', 'ranges') }}
