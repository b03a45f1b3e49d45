{{ config(enabled=churnline.learns_uplift()) }}

with trial as (
    select * from {{ ref('int_churnline__trial_rows') }}
),

scores as (
    select * from {{ ref('int_churnline__uplift_scores') }}
)

select
    trial.scenario,
    trial.arm,
    scores.offer,
    trial.customer_id,
    trial.is_treated,
    trial.treated_share,
    trial.own_value,
    1 - trial.is_churned::integer as stayed,
    scores.uplift,
    coalesce(trial.probability, scores.risk) as risk,
    -- Transformed outcome (inverse propensity weighting of the residual): high variance per customer, but unbiased
    -- for any group selected without the outcome.
    (scores.risk - trial.is_churned::integer) * (trial.is_treated::integer - trial.treated_share)
    / (trial.treated_share * (1 - trial.treated_share)) as observed_uplift,
    1 - scores.risk + if(trial.is_treated, (scores.risk - trial.is_churned::integer) / trial.treated_share, 0)
        as observed_retention
from trial
inner join scores on trial.row_id = scores.row_id and scores.offer = to_json([trial.scenario, trial.arm])::varchar
