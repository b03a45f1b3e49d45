{{ config(enabled=churnline.has_dates()) }}

with members as (
    select * from {{ ref('int_churnline__members') }}
),

cohort_rows as (
    select * from {{ ref('churnline__cohorts') }}
),

status_counts as (
    select
        prediction_date,
        {% for reason in ['already_left', 'gave_notice', 'on_trial', 'paused'] %}
            count(*) filter (where status = '{{ reason }}') as {{ reason }},
        {% endfor %}
        count(*) as customers_seen
    from members
    group by prediction_date
),

cohorts as (
    select
        prediction_date,
        coalesce(unused_reason, split) as outcome,
        count(*) as customers,
        count(is_churned) as labelled,
        count(*) filter (where is_churned) as churners
    from cohort_rows
    group by all
)

select
    status_counts.prediction_date,
    status_counts.customers_seen,
    status_counts.already_left,
    status_counts.gave_notice,
    status_counts.on_trial,
    coalesce(sum(cohorts.customers), 0)::bigint as entered,
    {% for outcome in [
        'window_open', 'left_in_blackout', 'not_covered', 'purged', 'kept_apart', 'set_aside',
        'too_old', 'contacted', 'train', 'validation', 'test', 'live',
    ] %}
        max(if(cohorts.outcome = '{{ outcome }}', cohorts.customers, 0)) as {{ outcome }},
    {% endfor %}
    coalesce(sum(cohorts.labelled), 0)::bigint as labelled,
    coalesce(sum(cohorts.churners), 0)::bigint as churners,
    sum(cohorts.churners) / nullif(sum(cohorts.labelled), 0) as churn_rate,
    status_counts.paused,
    max(if(cohorts.outcome = 'other_ending', cohorts.customers, 0)) as other_ending
from status_counts
left join cohorts on status_counts.prediction_date = cohorts.prediction_date
group by all
order by status_counts.prediction_date
