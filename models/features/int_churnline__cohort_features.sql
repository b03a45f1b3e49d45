{{ config(materialized='view', enabled=churnline.has_features()) }}

{% set catalogue = ref('int_churnline__feature_catalogue') %}
{% set features = churnline.fetch_features(catalogue) %}
{% set customer_sources = {
    'labelled_rows': ref('stg_churnline__labelled_rows') if not churnline.builds_cohorts(),
    'subscriptions': ref('int_churnline__subscription_features') if churnline.has_input('subscriptions'),
    'attributes': ref('int_churnline__attribute_features') if churnline.has_input('attributes'),
    'extra_features': ref('stg_churnline__extra_features') if churnline.has_input('extra_features'),
}.items() | selectattr(1) | list %}
{% set event_sources = {
    'recency_frequency': ref('int_churnline__recency_frequency_features'),
    'windows': ref('int_churnline__window_features'),
    'varieties': ref('int_churnline__variety_features'),
} if churnline.has_input('events') else {} %}

with cohorts as (
    select * from {{ ref('int_churnline__split_assignments') }}
)

select
    {% for name in churnline.list_split_columns() + ['is_needed'] %}
        cohorts.{{ name }} as churnline_{{ name }},
    {% endfor %}
    {{ churnline.select_value_and_segment(customer_sources | map('first') | list) }},
    {% for feature in features %}
        {{ feature.source_sql }} as {{ feature.sql }},
    {% endfor %}
    cohorts.customer_id,
    cohorts.prediction_date,
    cohorts.is_churned,
    cohorts.split
from cohorts
{% for alias, relation in customer_sources %}
    left join {{ relation }} as {{ alias }}
        on
            cohorts.customer_id = {{ alias }}.customer_id
            and cohorts.prediction_date is not distinct from {{ alias }}.prediction_date
{% endfor %}
{% for alias, relation in event_sources.items() %}
    left join {{ relation }} as {{ alias }}
        on
            cohorts.customer_key = {{ alias }}.churnline_customer_key
            and cohorts.prediction_date = {{ alias }}.prediction_date
            -- Redundant, but it lets the optimizer push a filter on is_needed down to the events.
            and cohorts.is_needed = {{ alias }}.churnline_is_needed
{% endfor %}
