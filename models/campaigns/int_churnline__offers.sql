{{ config(enabled=churnline.has_campaigns()) }}

with valid_campaigns as (
    select campaign from {{ ref('int_churnline__campaign_checks') }}
    where is_valid
),

trial_rows as (
    select * from {{ ref('int_churnline__trial_rows') }}
    where campaign in (select valid_campaigns.campaign from valid_campaigns)
),

strata as (
    select * from {{ ref('int_churnline__campaign_strata') }}
    where risk_band = 0 and campaign in (select valid_campaigns.campaign from valid_campaigns)
),

pooled_effects as (
    {{ churnline.estimate_treatment_effects('strata', by='scenario, arm', with_uptake=true) }}
),

-- The bounds are extrapolated from quantiles, so that outliers do not widen the probability range of a campaign.
campaign_risk_ranges as (
    select
        scenario,
        arm,
        greatest(min(probability), 2 * quantile_cont(probability, 0.01) - quantile_cont(probability, 0.11)) as min_risk,
        least(max(probability), 2 * quantile_cont(probability, 0.99) - quantile_cont(probability, 0.89)) as max_risk
    from trial_rows
    group by campaign, scenario, arm
),

risk_ranges as (
    select scenario, arm, min(min_risk) as tried_risk_from, max(max_risk) as tried_risk_to from campaign_risk_ranges
    group by scenario, arm
),

-- Add-one (Laplace) smoothing of each arm, so that a small arm never has zero variance.
effects as (
    select
        *,
        (treated_churn_rate * treated_customers + 1) / (treated_customers + 2) as treated_rate,
        (control_churn_rate * control_customers + 1) / (control_customers + 2) as control_rate
    from pooled_effects
)

select
    risk_ranges.*,
    effects.is_inconclusive,
    if(uptake is null, null, effects.attempt_rate) as attempt_rate,
    if(uptake is null, null, effects.reach_rate) as reach_rate,
    -- With a call log, the save rate is per customer reached, as an assumed one is.
    (1 - treated_rate / control_rate) / coalesce(uptake, 1) as save_rate,
    (
        treated_rate * (1 - treated_rate) / (treated_customers + 2)
        + (treated_rate / control_rate) ** 2 * control_rate * (1 - control_rate) / (control_customers + 2)
    ) / (control_rate * coalesce(uptake, 1)) ** 2 as save_rate_variance
from effects
inner join risk_ranges on effects.arm = risk_ranges.arm and effects.scenario is not distinct from risk_ranges.scenario
