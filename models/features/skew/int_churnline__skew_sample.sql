{{ config(enabled=churnline.has_scores()) }}

{% set rows = ref('int_churnline__model_rows' if churnline.has_features() else 'stg_churnline__scores') %}
{% set catalogue = ref('int_churnline__feature_catalogue') if churnline.has_features() %}
{#- Renewal and revenue change features depend on the billing phase of the date, so they are not compared. #}
{% set features = churnline.fetch_features(
    catalogue, "is_user_supplied and (input != 'subscriptions' or feature_group = 'revenue') or is_event_amount"
) if catalogue else [{'name': 'score', 'type': 'DOUBLE'}] %}
{% set key = 'churnline_row_id' if catalogue else 'customer_id, prediction_date' %}
{% set sample_size = 3000 if features | length <= 200 else 1000 %}

with training as (
    select * from {{ rows }}
    where split in ('train', 'validation')
    order by hash({{ key }})
    limit {{ sample_size }}
),

live as (
    select * from {{ rows }}
    where split = 'live'
    order by prediction_date desc, hash({{ key }}) asc
    limit {{ sample_size }}
),

sampled as (
    select * from training
    union all
    select * from live
),

feature_values as (
    select
        hash({{ key }}) as row_key,
        {{ 'churnline_customer_key' if catalogue else 'customer_id' }} as customer_key,
        split = 'live' as is_live,
        {{ churnline.unpivot_features(features) }}
    from sampled
)

select
    row_key,
    customer_key,
    is_live,
    feature,
    rtrim(lower(text), '.') as category,
    asinh(number) as scaled_number,
    coalesce(text, number::varchar) is null as is_missing,
    -- The values that a failed join or job typically writes in place of NULL.
    coalesce(number in (0, -1, -999, 999, 9999) or category in ('unknown', 'other', 'none'), false) as is_default,
    -- A change of unit adds a constant to the log magnitude. A date has no unit.
    if(
        is_default
        {%- if catalogue %} or feature in (select feature from {{ catalogue }} where type = 'TIMESTAMP'){% endif %},
        null, ln(abs(number))
    ) as magnitude
from feature_values
{% if catalogue %}
    -- An event amount is missing for an inactive customer, which is no fault.
    where number is not null or feature not in (select feature from {{ catalogue }} where is_event_amount)
{% endif %}
