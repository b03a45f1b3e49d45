{{ config(materialized='view', enabled=churnline.has_scores()) }}

{% set split_sizes = ref('int_churnline__split_sizes') if churnline.prices_cutoffs() %}
{% set scores = ref('int_churnline__scores') if churnline.prices_cutoffs() %}
{% set calibration = ref('int_churnline__calibration') if churnline.prices_cutoffs() %}
{% set unscored_rows = ref('int_churnline__unscored_rows')
    if churnline.prices_cutoffs() and churnline.has_input('events') %}
{% set value_estimates = ref('int_churnline__value_estimates') if churnline.may_estimate_values() %}

with live_scores as (
    select * from {{ ref('int_churnline__live_scores') }}
),

-- An estimate is shown only if every scenario with a margin agrees on it.
estimates as (
    {% if value_estimates %}
        select customer_id, prediction_date, min(customer_value) as estimated_value from {{ value_estimates }}
        group by customer_id, prediction_date
        having min(customer_value) = max(customer_value)
    {% else %}
        select null::varchar as customer_id, null::date as prediction_date, null::double as estimated_value
        where false
    {% endif %}
)

{% if churnline.prices_cutoffs() %}
    select
        scores.customer_id,
        scores.prediction_date,
        scores.split,
        scores.split = (select max(split) from {{ split_sizes }} where is_reporting_split) as is_reporting_split,
        scores.score,
        calibration.probability,
        scores.is_churned,
        coalesce(scores.customer_value, estimates.estimated_value) as customer_value,
        scores.segment,
        scores.weight
    from {{ scores }} as scores
    asof left join {{ calibration }} as calibration on scores.score >= calibration.applies_from
    left join estimates using (customer_id, prediction_date)
    where scores.split != 'live'

    {% if churnline.has_input('events') %}
        union all

        select
            customer_id, prediction_date, split, false as is_reporting_split, null as score, null as probability,
            is_churned, churnline_value, churnline_segment, weight
        from {{ unscored_rows }}
    {% endif %}

    union all
{% endif %}

select
    customer_id,
    prediction_date,
    'live' as split,
    false as is_reporting_split,
    score,
    probability,
    is_churned,
    coalesce(customer_value, estimated_value) as customer_value,
    segment,
    weight
from live_scores
left join estimates using (customer_id, prediction_date)
