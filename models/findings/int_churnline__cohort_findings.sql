{{ config(enabled=churnline.get_history_finding_groups().cohort) }}

{% set settings = ref('stg_churnline__settings') %}
{% set snapshot_dates = ref('int_churnline__snapshot_dates') if churnline.has_input('attributes') %}
{% set billing = ref('int_churnline__billing') if churnline.has_input('subscriptions') %}
{% set episodes = ref('int_churnline__subscription_episodes') if churnline.has_input('subscriptions') %}
{% set history = ref('int_churnline__history') if churnline.has_input('subscriptions') %}
{% set return_curve = ref('churnline__return_curve') if churnline.get_input_mode() == 'events' %}

with input_coverage as (
    select * from {{ ref('churnline__input_coverage') }}
),

dates as (
    select * from {{ ref('int_churnline__cohort_dates') }}
)

select {{ churnline.select_finding('no_gap', "'gap_days'") }}
from {{ settings }}
where gap_days = 0

union all

select {{ churnline.select_finding(
    'survivorship', churnline.quote_literal(churnline.get_input_mode()),
    churners='min_by(churners, prediction_date)',
    labelled='min_by(labelled, prediction_date)',
    prediction_date='min(prediction_date)',
    latest_churn_rate='max(latest_churn_rate)',
    consequence="if(
        bool_or(is_excluded), 'Dates up to ' || max(prediction_date) || ' are excluded as not_covered.',
        'The later dates are too few to fit on alone, so these are kept.'
    )",
) }}
from dates
where lacks_churners and labelled > 0
having count(*) > 0

union all

select {{ churnline.select_finding(
    'partial_coverage', 'input',
    dates='count(*)',
    first='min(prediction_date)',
    last='max(prediction_date)',
    share='min(covered_share)',
) }}
from input_coverage
where not is_covered
group by input

{% if churnline.has_input('attributes') %}
    union all

    select {{ churnline.select_finding(
        'young_snapshot', "'attributes'", dates='count(*)', last='max(prediction_date)'
    ) }}
    from {{ snapshot_dates }}
    where prediction_date in (select prediction_date from dates where labelled > 0)
    having count(*) > 0
{% endif %}

{% if churnline.has_input('subscriptions') %}
    union all

    select {{ churnline.select_finding('ends_are_last_days', "'subscriptions'") }}
    from {{ billing }}
    where ends_are_covered

    union all

    select {{ churnline.select_finding('ends_on_export_day', "'subscriptions'") }}
    from {{ billing }}
    where is_export_day

    union all

    select {{ churnline.select_finding(
        'ends_on_one_day', "'subscriptions'",
        consequence="if(
            has_migrated_ends, 'Earlier dates lack churners, so the dates affected are excluded as not_covered.',
            'Earlier dates have their usual churn, so these ends are taken as real.'
        )",
    ) }}
    from {{ billing }}
    cross join (select bool_or(has_migrated_ends) as has_migrated_ends from dates) as migration
    -- Periods that were renewed on that day, as in a change of product, are not churn.
    cross join (
        select count(*) as ended_episodes from {{ episodes }}
        where ended_on in (select peak_end_date from {{ billing }})
    ) as peak_episodes
    where not is_export_day and 2 * ended_episodes >= peak_end_count
{% endif %}

{% if episodes and (churnline.get_setting('end_reason_column') or churnline.has_billing_system())
    and not churnline.get_list_setting('churn_reasons') %}
    union all

    select {{ churnline.select_finding('end_reason_share', 'end_reason') }}
    from (
        select end_reason, count(*) / sum(count(*)) over () as share
        from {{ episodes }}
        cross join {{ history }}
        cross join {{ billing }}
        where ended_on < complete_before - max_break_days
        group by end_reason
        order by share desc, end_reason asc
        limit 12
    ) as reasons
    where share < 1 or end_reason != '(blank)'
{% endif %}

{% if churnline.get_input_mode() == 'events' %}
    union all

    select {{ churnline.select_finding('suggested_label_days', "'label_days'") }}
    from {{ return_curve }}
    cross join {{ settings }}
    where is_suggested

    union all

    select {{ churnline.select_finding(
        'no_churn_elbow', "'label_days'",
        quiet_days='max(quiet_days)',
        share='max_by(return_share, quiet_days)',
        follow_up_days='max(follow_up_days)',
    ) }}
    from {{ return_curve }}
    having not bool_or(is_suggested)
{% endif %}
