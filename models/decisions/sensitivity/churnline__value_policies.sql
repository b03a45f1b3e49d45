{{ config(enabled=churnline.prices_cutoffs()) }}

{#- Not an import CTE, since it is read through customers, which is inlined at each reference. #}
{% set scores = ref('int_churnline__scores') %}
{% set estimates = ref('int_churnline__value_estimates') if churnline.may_estimate_values() %}

{#- Resolved at compile time, so that DuckDB skips scanning the scores when no customer has a value. #}
{% set summary = ref('int_churnline__score_summary') %}
{% set has_values = churnline.fetch_first_row('select has_values from ' ~ summary).has_values is true %}
{% set has_estimates = churnline.fetch_rows('select 1 from ' ~ estimates ~ ' where not is_live limit 1') | length > 0
    if estimates else false %}

with all_scenarios as (
    select * from {{ ref('churnline__scenarios') }}
),

calibration as (
    select * from {{ ref('int_churnline__calibration') }}
),

splits as (
    select split, is_reporting_split from {{ ref('int_churnline__split_sizes') }}
    where score_set = 'main'
),

policy_cutoffs as (
    select * from {{ ref('int_churnline__policy_cutoffs') }}
),

scenarios as (
    select
        all_scenarios.*,
        least(max_flagged_share, campaigns_in_validation * max_contacts / validation_rows, 1) as max_share
    from all_scenarios
    cross join {{ summary }}
    where all_scenarios.save_rate is not null and ({{ has_values }} or {{ has_estimates }} and margin is not null)
),

labelled as (
    select
        customer_id, prediction_date, split, is_reporting_split, score, probability, customer_value,
        is_churned::integer as churned,
        md5_number_upper(customer_id) as tie_break_hash,
        count(*) over (partition by split) as split_rows
    from {{ scores }} as scores
    asof inner join calibration on scores.score >= calibration.applies_from
    inner join splits using (split)
    {{ churnline.repeat_by_weight('scores') }}
    where split in ('validation', 'test') and {{ has_values or has_estimates }}
),

-- Recomputing this for each reference is faster than materializing it for every scenario.
customers as not materialized (
    select
        scenarios.scenario,
        scenarios.max_share,
        labelled.*,
        coalesce(
            labelled.customer_value * scenarios.lost_share,
            {{ 'estimates.customer_value * scenarios.lost_share,' if has_estimates }}
            scenarios.customer_value
        ) as effective_value,
        {{ churnline.compute_expected_saving('churned', 'effective_value', 'scenarios') }} as saving,
        {{ churnline.compute_expected_saving('probability', 'effective_value', 'scenarios') }} as expected_saving
    from scenarios
    cross join labelled
    {% if has_estimates %}
        left join {{ estimates }} as estimates
            on
                coalesce(scenarios.measured_from, scenarios.scenario) = estimates.scenario
                and labelled.customer_id = estimates.customer_id
                and labelled.prediction_date = estimates.prediction_date
    {% endif %}
),

policies as (
    select scenario, policy, cutoff from policy_cutoffs
    where score_set = 'main' and is_in_use and is_feasible and policy in ('steady', 'cheapest', 'nobody', 'everybody')
    union all
    select scenario, 'by_value' as policy, null as cutoff from scenarios
),

contacts as (
    select customers.scenario, policies.policy, customers.split, customers.saving
    from customers
    inner join policies on customers.scenario = policies.scenario and customers.score >= policies.cutoff

    union all

    select scenario, 'by_value' as policy, split, saving from customers
    where expected_saving > 0 and max_share = 1

    union all

    -- Sorting is needed only when max_share < 1.
    select scenario, 'by_value' as policy, split, saving from customers
    where expected_saving > 0 and max_share < 1
    qualify row_number() over (
        partition by scenario, split order by expected_saving desc, score desc, tie_break_hash asc, prediction_date asc
    ) <= max_share * split_rows + 1e-9
),

savings as (
    select scenario, policy, split, count(*) as contacts, fsum(saving) as saving from contacts
    group by all
),

losses as (
    select scenario, split, is_reporting_split, count(*) as customers, fsum(churned * effective_value) as loss
    from customers
    group by all
)

select
    scenario,
    policy,
    split,
    losses.is_reporting_split,
    coalesce(savings.contacts, 0) as flagged,
    flagged / losses.customers as flagged_share,
    losses.loss - coalesce(savings.saving, 0) as total_cost,
    total_cost / losses.customers as cost_per_customer
from losses
inner join policies using (scenario)
left join savings using (scenario, policy, split)
