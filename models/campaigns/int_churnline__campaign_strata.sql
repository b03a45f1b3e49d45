{{ config(enabled=churnline.has_campaigns()) }}

-- depends_on: {{ ref('int_churnline__arm_balance') }}
with customer_costs as (
    select
        * replace (unnest(list_distinct([0, risk_band])) as risk_band),
        is_churned::integer as churned,
        if(has_call_log, was_attempted::integer, null) as attempted,
        if(has_call_log, was_reached::integer, null) as reached,
        contact_cost * coalesce(attempted, is_treated::integer)
        + incentive_cost * (1 - churned) * coalesce(reached, is_treated::integer) as spend,
        churned * customer_value + if(is_treated or attempted = 1, spend, 0) as customer_cost
    from {{ ref('int_churnline__trial_rows') }}
),

arms as (
    select
        campaign,
        scenario,
        arm,
        stratum,
        risk_band,
        is_treated,
        count(*) as customers,
        avg(churned) as rate,
        avg(attempted) as attempt_rate,
        avg(reached) as reach_rate,
        var_pop(reached) / count(*) as reach_variance,
        covar_pop(reached, churned) / count(*) as reach_covariance,
        fsum(spend) as total_spend,
        -- Agresti-Caffo variance, which is positive even for a small arm with no churners.
        (sum(churned) + 1) * (sum(1 - churned) + 1) / (count(*) + 2) ** 3 as variance,
        if(count(customer_cost) = count(*), favg(customer_cost), null) as mean_customer_cost,
        greatest(var_samp(customer_cost) / count(*), variance * avg(customer_value - incentive_cost) ** 2)
            as customer_cost_variance
    from customer_costs
    group by campaign, scenario, arm, stratum, risk_band, is_treated
)

select
    treated.campaign,
    treated.scenario,
    treated.arm,
    treated.risk_band::integer as risk_band,
    treated.customers as treated,
    control.customers as controls,
    treated.rate as treated_rate,
    control.rate as control_rate,
    treated.variance as treated_variance,
    control.variance as control_variance,
    control.mean_customer_cost - treated.mean_customer_cost as net_per_contact,
    control.customer_cost_variance + treated.customer_cost_variance as net_variance,
    control.customer_cost_variance as control_net_variance,
    treated.stratum,
    treated.total_spend + coalesce(control.total_spend, 0) as spend,
    treated.attempt_rate,
    treated.reach_rate,
    treated.reach_rate - control.reach_rate as reach_difference,
    treated.reach_variance + control.reach_variance as reach_variance,
    -treated.reach_covariance - control.reach_covariance as reach_covariance
from arms as treated
inner join arms as control using (campaign, arm, stratum, risk_band)
where treated.is_treated and not control.is_treated and treated.scenario is not distinct from control.scenario
