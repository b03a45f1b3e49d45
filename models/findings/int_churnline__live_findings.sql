{{ config(materialized='view', enabled=churnline.has_scores()) }}

{% set suppressed = ref('int_churnline__suppressed') if churnline.has_suppress() %}
{% set launch_validation = ref('int_churnline__launch_validation') if churnline.has_unmeasured_launches() %}
{% set run_info = ref('churnline__run_info') if churnline.is_score_only() %}

with score_drift as (
    select * from {{ ref('churnline__score_drift') }}
),

live_customers as (
    select * from {{ ref('int_churnline__live_customers') }}
),

live_curve as (
    select * from {{ ref('int_churnline__live_curve') }}
),

live_scores as (
    select * from {{ ref('int_churnline__live_scores') }}
),

drift as (
    select sum(stability_index) as stability_index, sum(live_rows) as live_rows, sum(validation_rows) as validation_rows
    from score_drift
)

select {{ churnline.select_finding('scores_drift', "'live'") }}
from drift
-- 21.7 is the 99th percentile of chi-squared with 9 degrees of freedom: a 1% false positive rate for the PSI.
where stability_index > greatest(0.25, 21.7 * (1 / live_rows + 1 / validation_rows))

union all

select {{ churnline.select_finding(
    'left_off_the_list', 'left_off_reason',
    customers='count(*)',
    reason="replace(left_off_reason, '_', ' ')",
) }}
from live_customers
where left_off_reason is not null
group by left_off_reason

union all

select {{ churnline.select_finding(
    'level_moved', "'live'", more_or_less="case when today < usual then 'less' else 'more' end",
) }}
from (
    select
        weighted_avg(probability, validation_rows) as today,
        weighted_avg(validation_probability, validation_rows) as usual
    from live_curve
) as base_rates
where abs(today - usual) > 0.05 * usual and exists (select 1 from live_scores)

{% if churnline.has_suppress() %}
    union all

    select {{ churnline.select_finding(
        'suppress_ids_unknown', "'suppress'",
        unknown='count(*) - count(customer_id)',
        ids='count(distinct raw_id)',
    ) }}
    from {{ suppressed }}
    having count(*) > count(customer_id)
{% endif %}

{% if launch_validation %}
    union all

    select {{ churnline.select_finding('launches_not_measured', "'campaigns'") }}
    from {{ launch_validation }}
    where launch_count > 0
{% endif %}

{% if run_info %}
    union all

    select {{ churnline.select_finding('scored_in_sample', 'model_id') }}
    from {{ run_info }}
    where is_in_sample
{% endif %}
