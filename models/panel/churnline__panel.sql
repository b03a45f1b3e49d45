{{ config(enabled=churnline.builds_cohorts(), materialized='table' if churnline.is_spark() else 'view') }}

{% set catalogue = ref('int_churnline__feature_catalogue') %}
{% set stopped_features = ref('int_churnline__stopped_features') %}
{% set history = ref('int_churnline__history') %}
{% set cohort_audit = ref('churnline__cohort_audit') %}
{% set members = ref('int_churnline__members') %}
{% set accounts = ref('int_churnline__accounts') if churnline.has_accounts() %}
{% set event_coverage = ref('int_churnline__event_coverage') if churnline.has_input('events') %}
{% set finding_relations = [] %}
{% for subject, is_enabled in churnline.get_history_finding_groups().items() if is_enabled %}
    {% do finding_relations.append(ref('int_churnline__' ~ subject ~ '_findings')) %}
{% endfor %}

{% set names, feature_metadata, findings = [], {}, [] %}
{% for row in churnline.fetch_rows('select feature, source_name from ' ~ catalogue ~ ' order by position') %}
    {% do names.extend(row.values()) %}
{% endfor %}
{% set feature_columns = churnline.fetch_features(catalogue) %}
{% for feature in feature_columns %}
    {% do feature_metadata.update({feature.name: {'input': feature.input, 'type': feature.type}}) %}
{% endfor %}
{% for relation in finding_relations %}
    {% for row in churnline.fetch_rows('select * from ' ~ relation) %}
        {% do findings.append(row.values() | list) %}
    {% endfor %}
{% endfor %}
{% set summary = churnline.fetch_first_row(
    'select sum(entered) as rows, min(prediction_date) filter (where entered > 0)::string as first_date, '
    ~ '(select complete_before::string from ' ~ history ~ ') as complete_before from ' ~ cohort_audit
) %}
{% set uncovered_live_date = churnline.fetch_first_row(
    'select 1 from ' ~ event_coverage ~ ' where is_live and not covers_features'
) if event_coverage and churnline.has_input('subscriptions') %}
{% set first_member = churnline.fetch_first_row(
    'select min(customer_key) as customer_key from ' ~ members
    ~ " where is_member and prediction_date = date '" ~ (summary.first_date or '1970-01-01') ~ "'"
) %}
{% if execute and not summary.rows and churnline.is_spark() %}
    {{ churnline.raise_validation_error(
        'No customer is in any cohort. Check complete_before and the dates of the input.'
    ) }}
{% endif %}
{% set origin = {
    'format': churnline.get_panel_format(),
    'rows': (summary.rows or 0) | int,
    'complete_before': summary.complete_before | string,
    'events_miss_live_date': true if uncovered_live_date else false,
    'settings': churnline.get_panel_settings(),
    'features': feature_metadata,
    'stopped_features': churnline.fetch_rows('select feature from ' ~ stopped_features ~ ' order by position')
        | map(attribute='feature') | list,
    'names': names | unique | list,
    'findings': findings,
} %}

with cohorts as (
    select * from {{ ref('int_churnline__cohort_features') }}
)

select
    cohorts.customer_id,
    cohorts.prediction_date,
    cohorts.is_churned,
    {% for feature in feature_columns %}
        cohorts.{{ feature.sql }},
    {% endfor %}
    cohorts.churnline_value,
    cohorts.churnline_segment,
    cohorts.churnline_closes_on,
    -- Only the statuses that require the raw history. The split is recomputed from them, with the same result.
    case
        when cohorts.churnline_unused_reason in ('window_open', 'left_in_blackout', 'other_ending', 'not_covered')
            then cohorts.churnline_unused_reason
        when cohorts.split = 'live' then 'live'
        else 'labelled'
    end as churnline_status,
    {% for name, fallback in {
        'has_ended': 'false', 'renewal_state': "'running'", 'mrr': 'null::double', 'lost_share': 'null::double',
        'churn_known_on': 'null::date',
    }.items() %}
        {{ 'members.' ~ name if churnline.has_input('subscriptions') else fallback }} as churnline_{{ name }},
    {% endfor %}
    {% if accounts %}
        accounts.owner as churnline_owner,
        accounts.renewal_on as churnline_renewal_on,
    {% endif %}
    case
        when
            cohorts.churnline_customer_key = {{ (first_member.customer_key or 0) | int }}
            and cohorts.prediction_date = date '{{ summary.first_date or '1970-01-01' }}'
            then {{ churnline.quote_literal(tojson(origin)) }}
    end as churnline_origin
from cohorts
{% if accounts %}
    left join {{ accounts }} as accounts on cohorts.customer_id = accounts.customer_id and cohorts.split = 'live'
{% endif %}
{% if churnline.has_input('subscriptions') %}
    inner join {{ members }} as members
        on cohorts.churnline_customer_key = members.customer_key and cohorts.prediction_date = members.prediction_date
{% endif %}
