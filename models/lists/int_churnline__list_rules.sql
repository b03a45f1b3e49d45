{{ config(enabled=churnline.has_scores()) }}

{% set scenarios = ref('churnline__scenarios') %}
{% set live_uplifts = ref('int_churnline__live_uplifts') if churnline.may_list_by_uplift() %}
{% set contact_by = churnline.get_setting('contact_by') %}

with live as (
    select count(*) as customers, count(customer_value) > 0 as has_values
    from {{ ref('int_churnline__live_customers') }}
),

live_curve as (
    select * from {{ ref('int_churnline__live_curve') }}
),

limits as (
    select * from {{ ref('int_churnline__list_cutoffs') }}
),

uplift_scenarios as (
    {% if churnline.may_list_by_uplift() %}
        select distinct scenario from {{ live_uplifts }}
    {% else %}
        select null::varchar as scenario
        where false
    {% endif %}
),

-- The scenario whose save rate prices each list: its measured counterpart, if any.
counterparts as (
    select assumed.*, coalesce(measured.scenario, assumed.scenario) as pricing_scenario
    from {{ scenarios }} as assumed
    left join {{ scenarios }} as measured on assumed.scenario = measured.measured_from
    qualify row_number() over (
        partition by assumed.scenario order by measured.measured_arm != 'contact', measured.scenario
    ) = 1
),

-- offer_index 1 is the offer of a plan that saves most per churner, before its contact cost.
offers as (
    select
        assumed.plan,
        assumed.plan_budget,
        assumed.pricing_scenario as scenario,
        dense_rank() over (
            partition by assumed.plan
            order by assumed.cost_fn - assumed.cost_tp + assumed.cost_fp desc, assumed.scenario asc
        ) as offer_index
    from counterparts as assumed
    where assumed.plan is not null
)

select
    scenarios.scenario,
    coalesce(scenarios.measured_from, scenarios.scenario) as offer,
    scenarios.pricing_scenario,
    offers.plan,
    offers.plan_budget,
    offers.offer_index,
    case
        when {{ contact_by == 'uplift' }} and count(uplift_scenarios.scenario) over () = 0
            then {{ churnline.build_error_expression(
                'Setting contact_by is uplift, which needs a measured campaign with 200 customers in each arm, and
                live customers with the features and the probability range of that campaign.'
            ) }}
        -- Recall and precision are known only for a cutoff, so min_recall or min_precision forces one.
        when limits.scenario is not null then 'cutoff'
        when uplift_scenarios.scenario is not null then 'uplift'
        when {{ contact_by == 'value' }} then 'value'
        when
            {{ contact_by == 'auto' }} and scenarios.save_rate is not null
            and (live.has_values or scenarios.margin is not null or scenarios.lost_share < 1)
            then 'value'
        else 'cutoff'
    end as contact_by,
    live.customers as live_customers,
    scenarios.max_flagged_per_owner,
    -- The input owners limits the scenarios that have a capacity per owner or, if none has, all of them.
    scenarios.max_flagged_per_owner is not null
    or {{ churnline.has_owner_capacities() }} and count(scenarios.max_flagged_per_owner) over () = 0
        as is_owner_limited,
    if(
        limits.is_feasible is false, 0,
        floor(least(scenarios.max_contacts, scenarios.max_flagged_share * live.customers) + 1e-9)
    ) as capacity,
    if(scenarios.min_recall > 0, limits.recall_cutoff, null) as min_recall_cutoff,
    if(scenarios.min_precision is null, '-infinity'::double, limits.cutoff) as min_precision_cutoff,
    -- Precision was measured on validation. If the base rate has fallen since, also apply min_precision to the mean
    -- probability of the list.
    if(
        (select bool_or(probability < validation_probability) from live_curve),
        scenarios.min_precision, null
    ) as min_mean_probability
from counterparts as scenarios
cross join live
left join uplift_scenarios on scenarios.scenario = uplift_scenarios.scenario
left join limits on scenarios.scenario = limits.scenario
left join offers on scenarios.scenario = offers.scenario
