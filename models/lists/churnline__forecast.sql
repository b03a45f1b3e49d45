{{ config(enabled=churnline.has_scores()) }}

{% set list_rules = ref('int_churnline__list_rules') %}

with live as (
    select * from {{ ref('int_churnline__live_customers') }}
),

selected_contacts as (
    select * from {{ ref('int_churnline__selected_contacts') }}
),

curve as (
    select * from {{ ref('int_churnline__live_curve') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

rules as (
    select scenario, contact_by, live_customers from {{ list_rules }}
    union
    select plan as scenario, 'plan' as contact_by, live_customers from {{ list_rules }}
    where plan is not null
),

lists as (
    select
        scenario,
        min(score) as lowest_score,
        count(*) filter (where arm = 'contact') as contacts,
        count(*) filter (where arm = 'holdout') as holdouts,
        fsum(unit_spend) filter (where arm = 'contact') as spend,
        fsum(saving) filter (where arm = 'contact') as saving,
        -- Errors in the base rate and in the save rate are each perfectly correlated across customers, so they add
        -- linearly within each source and in quadrature between the two.
        {{ churnline.get_z_90() }} * sqrt(
            fsum(base_rate_error) filter (where arm = 'contact') ** 2
            + fsum(save_rate_error) filter (where arm = 'contact') ** 2
        ) as margin_of_error
    from selected_contacts
    group by scenario
),

-- Report the calibration step at or below lowest_score as the cutoff, if both flag the same live customers.
steps as (
    select lists.scenario, lists.lowest_score, curve.cutoff as step
    from lists
    asof left join curve on lists.lowest_score >= curve.cutoff
),

cutoffs as (
    select steps.scenario, if(steps.step is null or count(live.score) > 0, steps.lowest_score, steps.step) as cutoff
    from steps
    left join live on steps.step <= live.score and steps.lowest_score > live.score
    group by steps.scenario, steps.step, steps.lowest_score
)

select
    rules.scenario,
    today.prediction_date,
    rules.contact_by,
    if(rules.contact_by = 'cutoff', cutoffs.cutoff, null) as cutoff,
    rules.live_customers,
    coalesce(lists.contacts, 0) as contacts,
    coalesce(lists.holdouts, 0) as holdouts,
    coalesce(lists.spend, 0) as spend,
    coalesce(lists.saving, 0) as expected_saving,
    coalesce(least(greatest(lists.saving - lists.margin_of_error, -lists.spend), lists.saving), 0)
        as expected_saving_low,
    coalesce(lists.saving + lists.margin_of_error, 0) as expected_saving_high,
    prediction_date + settings.gap_days + 1 as label_from,
    label_from + settings.label_days as label_until
from rules
cross join (select max(list_date) as prediction_date from live) as today
cross join settings
left join lists on rules.scenario = lists.scenario
left join cutoffs on rules.scenario = cutoffs.scenario
order by rules.scenario
