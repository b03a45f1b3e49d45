{{ config(materialized='view', enabled=churnline.has_scores()) }}

{% set uplifts = ref('int_churnline__live_uplifts') if churnline.may_list_by_uplift() %}
{% set estimates = ref('churnline__customer_values') if churnline.may_estimate_values() %}

with scenarios as (
    select * from {{ ref('churnline__scenarios') }}
),

-- A cost matrix that credits a true positive already includes the customer's value, so cost_fn would count it twice.
prices as (
    select
        * replace (
            case when cost_fn > 0 and cost_tp < 0 then 0 else cost_fn end as cost_fn,
            coalesce(reach_rate, 1) as reach_rate
        ),
        -- The contact cost is paid for each customer who is attempted, whether or not they are reached.
        coalesce((attempt_rate - reach_rate) * coalesce(contact_cost, cost_fp - cost_tn), 0) as unreached_cost
    from scenarios
),

live as (
    select * from {{ ref('int_churnline__live_customers') }}
),

rules as (
    select * from {{ ref('int_churnline__list_rules') }}
),

-- A measured save rate applies only within the probability range of its trial. Outside it, use the assumed
-- scenario.
candidates as (
    select
        live.*,
        rules.* exclude (pricing_scenario),
        case
            when rules.is_owner_limited and live.owner is not null
                then floor(coalesce(live.given_capacity, rules.max_flagged_per_owner))
        end as owner_capacity,
        case
            when {{ churnline.is_in_trial_range('live.probability', 'scenarios') }} then scenarios.scenario
            else scenarios.measured_from
        end as pricing_scenario
    from live
    cross join rules
    inner join scenarios on rules.pricing_scenario = scenarios.scenario
    where live.left_off_reason is null
)

select
    candidates.* exclude (customer_value),
    {{ churnline.compute_value_at_stake('candidates', 'prices') }} as value_at_stake,
    prices.cost_fp - prices.cost_tn as unit_spend,
    {% for name, value in {'default_value_saving': 'null', 'saving_by_risk': 'value_at_stake'}.items() %}
        prices.reach_rate * {{ churnline.compute_expected_saving('candidates.probability', value, 'prices') }}
        - prices.unreached_cost as {{ name }},
    {% endfor %}
    candidates.probability * (value_at_stake - coalesce(prices.incentive_cost, 0)) * prices.save_rate_error
    * prices.reach_rate as error_by_risk,
    {% if churnline.may_list_by_uplift() %}
        coalesce(uplifts.expected_saving, saving_by_risk) as saving,
        coalesce(uplifts.saving_error, error_by_risk, 0) as save_rate_error,
    {% else %}
        saving_by_risk as saving,
        coalesce(error_by_risk, 0) as save_rate_error,
    {% endif %}
    prices.save_rate * prices.reach_rate as save_rate,
    case when candidates.contact_by = 'cutoff' then default_value_saving else saving end as priority,
    -- The tolerance keeps floating-point error from making a break-even contact profitable.
    least(saving, priority) > 1e-12 * unit_spend as is_profitable
from candidates
inner join prices on candidates.pricing_scenario = prices.scenario
{{ churnline.join_estimates(estimates, 'candidates', 'prices') }}
{% if churnline.may_list_by_uplift() %}
    left join {{ uplifts }} as uplifts
        on
            candidates.scenario = uplifts.scenario and candidates.customer_id = uplifts.customer_id
            and candidates.contact_by = 'uplift'
{% endif %}
