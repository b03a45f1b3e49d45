{{ config(materialized='view', enabled=churnline.fits_model() and churnline.has_input('events')) }}

{% set sources = {
    'subscriptions': ref('int_churnline__subscription_features') if churnline.has_input('subscriptions'),
    'attributes': ref('int_churnline__attribute_features') if churnline.has_input('attributes'),
    'extra_features': ref('stg_churnline__extra_features') if churnline.has_input('extra_features'),
}.items() | selectattr(1) | list %}

with cohorts as (
    select * from {{ ref('int_churnline__split_assignments') }}
)

-- Not selected from int_churnline__cohort_features, whose joins would compute the event features of these rows.
select
    customer_id,
    prediction_date,
    cohorts.split,
    cohorts.is_churned,
    {{ churnline.select_value_and_segment(sources | map('first') | list) }},
    cohorts.weight
from cohorts
{% for alias, relation in sources %}
    left join {{ relation }} as {{ alias }} using (customer_id, prediction_date)
{% endfor %}
where not cohorts.is_needed
