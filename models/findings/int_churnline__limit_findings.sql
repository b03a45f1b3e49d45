{{ config(enabled=churnline.prices_cutoffs()) }}

with recommendations as (
    select * from {{ ref('churnline__recommendations') }}
),

scenarios as (
    select scenario, min_recall, min_precision from {{ ref('churnline__scenarios') }}
),

recommendations_with_limits as (
    select * from recommendations
    inner join scenarios using (scenario)
)

select {{ churnline.select_finding('limits_not_met', 'scenario') }}
from recommendations_with_limits
where not is_feasible

union all

select {{ churnline.select_finding('limit_missed_on_test', 'scenario', precision='coalesce(precision, 0)') }}
from recommendations_with_limits
where flagged > 0 and (recall < min_recall or precision < min_precision)
