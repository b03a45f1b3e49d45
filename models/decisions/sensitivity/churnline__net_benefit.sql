{{ config(materialized='view', enabled=churnline.prices_cutoffs()) }}

with ranges as (
    select * from {{ ref('churnline__break_even_ranges') }}
),

thresholds as (
    select unnest(range(1, 100)) / 100 as threshold, (1 - threshold) / threshold as cost_ratio
)

select
    thresholds.threshold,
    ranges.split,
    ranges.is_reporting_split,
    ranges.cutoff,
    (tp - fp / cost_ratio) / (flagged + fn + tn) as net_benefit,
    (tp + fn - (fp + tn) / cost_ratio) / (flagged + fn + tn) as net_benefit_of_everybody
from thresholds
inner join ranges on {{ churnline.is_ratio_in_range('thresholds.cost_ratio', 'ranges') }}
where ranges.policy = {{ churnline.get_recommended_policy() }}
