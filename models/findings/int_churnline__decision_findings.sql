{{ config(enabled=churnline.prices_cutoffs()) }}

{% set scenarios = ref('churnline__scenarios') %}
{% set comparisons = ref('churnline__comparisons') %}

with recommendations as (
    select * from {{ ref('churnline__recommendations') }}
),

forecasts as (
    select * from {{ ref('churnline__forecast') }}
    where live_customers > 0
),

validation as (
    select * from {{ ref('churnline__policies') }}
    where is_recommended and split = 'validation'
),

live as (
    select * from {{ ref('int_churnline__live_customers') }}
),

score_summary as (
    select * from {{ ref('int_churnline__score_summary') }}
)

select {{ churnline.select_finding('contact_never_pays', 'scenario') }}
from recommendations
where cost_ratio <= 0

union all

select {{ churnline.select_finding('everybody_or_nobody', 'scenario', whom="if(flagged = 0, 'nobody', 'everybody')") }}
from validation
where
    flagged_share in (0, 1)
    and scenario not in (select scenario from forecasts where (contacts > 0) != (validation.flagged > 0))
    and scenario in (select scenario from recommendations where cost_ratio > 0 and limit_cost_per_customer = 0)

union all

select {{ churnline.select_finding('cutoff_lost_money', 'scenario', loss='-saving_per_customer_vs_nobody') }}
from recommendations
where saving_per_customer_vs_nobody < -1e-9

union all

select {{ churnline.select_finding(
    'model_adds_little', 'scenario',
    adds_little="if(saving_per_customer < -1e-9, 'lost money', 'adds little')",
    saves="if(saving_per_customer < -1e-9, 'lost', 'saves')",
    amount='abs(saving_per_customer)',
    remark="if(
        saving_per_customer_vs_current > 2 * abs(saving_per_customer),
        ' The saving against the current cutoff comes from replacing that cutoff, not from the model.', ''
    )",
) }}
from recommendations
where
    cost_ratio > 0 and (flagged > 0 or limit_cost_per_customer = 0) and saving_per_customer_vs_nobody >= -1e-9
    and scenario not in (select scenario from forecasts where contact_by = 'uplift')
    and (
        saving_per_customer_low <= 0
        or baseline_policy = 'everybody' and saving_per_customer < 0.02 * saving_per_customer_vs_nobody
    )

union all

select {{ churnline.select_finding(
    'list_differs_from_record', 'scenario',
    reason="case
        when listed_share < flagged_share and 2 * excluded_count > (flagged_share - listed_share) * live_customers
            then 'many live customers are excluded from it, as after a recent campaign'
        when contact_by = 'uplift' then 'the list ranks by uplift, and the evaluation by risk'
        when contact_by = 'value' then 'the list uses per-customer values, and the evaluation does not'
        when tried_risk_from is not null then 'the list uses the measured save rate only where it was tested'
        when scenario in (select measured_from from " ~ scenarios ~ ")
            then 'the list uses the measured save rate, and the evaluation the assumed one'
        when limit_cost_per_customer > 0 and listed_share > flagged_share
            then 'only the list can split equal scores, at random, to fill a limit'
        else 'the list uses the risks and the limits of the customers who can be contacted today'
    end",
) }}
from (select *, (contacts + holdouts) / live_customers as listed_share from forecasts) as lists
inner join recommendations using (scenario)
inner join (select scenario, tried_risk_from from {{ scenarios }}) as scenarios using (scenario)
cross join (select count(left_off_reason) as excluded_count from live) as exclusions
where
    (listed_share > 0) != (flagged_share > 0)
    or live_customers >= 100 and greatest(listed_share, flagged_share) > 2 * least(listed_share, flagged_share) + 0.01

union all

select {{ churnline.select_finding('sample_too_small', 'scenario') }}
from recommendations
where
    flagged_share_high - flagged_share_low > 0.3
    or flagged_share_high - flagged_share_low > 0.1 and flagged_share_high > 3 * flagged_share_low

union all

select {{ churnline.select_finding(
    'rival_is_better', 'rival',
    kind="if(kind = 'segments', 'A cutoff for each value of', 'The score column')",
    scenarios="string_agg(scenario, ', ' order by scenario) filter (where is_better)",
) }}
from {{ comparisons }}
group by kind, rival
having bool_or(is_better)

union all

select {{ churnline.select_finding(
    'rival_is_no_better', 'rival',
    kind="if(kind = 'segments', 'A cutoff for each value of', 'The score column')",
) }}
from {{ comparisons }}
group by kind, rival
having not bool_or(is_better)

union all

select {{ churnline.select_finding('values_not_used', churnline.quote_literal(churnline.get_setting('value_column'))) }}
from score_summary
where has_values and not exists (select 1 from {{ scenarios }} where save_rate is not null)
