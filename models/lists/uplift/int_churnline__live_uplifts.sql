{{ config(enabled=churnline.may_list_by_uplift()) }}

{% set estimates = ref('churnline__customer_values') if churnline.may_estimate_values() %}

with best_arms as (
    select * from {{ ref('churnline__uplift_policies') }}
    where targeting = 'uplift' and (is_recommended or {{ churnline.get_setting('contact_by') == 'uplift' }})
    qualify row_number() over (partition by scenario order by profit_per_customer desc, arm desc) = 1
),

trials as (
    select * from {{ ref('int_churnline__uplift_trials') }}
),

prices as (
    select * from {{ ref('int_churnline__offer_prices') }}
),

scores as (
    select * from {{ ref('int_churnline__uplift_scores') }}
),

live as (
    select * from {{ ref('int_churnline__live_customers') }}
),

-- Correct for the winner's curse: regress observed on predicted uplift over held-out rows, and clip the slope to
-- [0, 1.25].
calibrations as (
    select
        offer,
        favg(uplift) as predicted,
        favg(observed_uplift) as observed,
        least(greatest(round(coalesce(covar_pop(observed_uplift, uplift) / nullif(var_pop(uplift), 0), 0), 6), 0), 1.25)
            as slope
    from trials
    group by offer
),

uplifts as (
    select
        prices.*,
        live.customer_id,
        live.probability,
        if(prices.uses_customer_values, {{ churnline.compute_value_at_stake('live', 'prices') }}, prices.customer_value)
            as value_at_stake,
        least(calibration.observed + calibration.slope * (scores.uplift - calibration.predicted), live.probability)
            as uplift,
        (best_arms.profit_per_customer_high - best_arms.profit_per_customer) / {{ churnline.get_z_95() }}
        / nullif(best_arms.contacted_share, 0) as saving_error
    from best_arms
    inner join prices using (scenario, arm)
    inner join calibrations as calibration on prices.offer = calibration.offer
    inner join scores on prices.offer = scores.offer and scores.row_id is null
    inner join live on scores.customer_id = live.customer_id
    {{ churnline.join_estimates(estimates, 'live', 'prices') }}
    where {{ churnline.is_in_trial_range('live.probability', 'prices') }}
)

select
    scenario,
    customer_id,
    {{ churnline.compute_contact_profit('uplift', '1 - probability + uplift', 'value_at_stake', 'uplifts') }}
        as expected_saving,
    saving_error
from uplifts
