{{ config(enabled=churnline.prices_cutoffs()) }}

{% set calibration_curves = ref('int_churnline__calibration_curves') %}

with scenarios as (
    select * from {{ ref('churnline__scenarios') }}
),

curves as (
    select score_set, replicate, score_from, 'steady' as policy, probability
    from {{ calibration_curves }}
    union all
    select score_set, replicate, score_from, 'cheapest' as policy, isotonic_probability
    from {{ calibration_curves }}
),

profitability as (
    select
        curves.*,
        scenarios.scenario,
        {{ churnline.is_profitable('curves.probability', 'scenarios.cost_ratio') }} as is_profitable
    from curves
    cross join scenarios
)

select
    score_set,
    scenario,
    policy,
    replicate,
    min(score_from) filter (where is_profitable) as cutoff,
    -- The break-even score lies between this bin edge and the cutoff.
    coalesce(max(score_from) filter (where not is_profitable), cutoff) as edge_below
from profitability
group by score_set, scenario, policy, replicate
