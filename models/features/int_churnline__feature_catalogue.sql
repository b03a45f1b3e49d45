{{ config(enabled=churnline.has_features()) }}

{% set input_mode = churnline.get_input_mode() %}
{% set panel_origin = ref('stg_churnline__panel_origin') if input_mode == 'panel' %}
{% set campaigns = ref('stg_churnline__campaigns') if churnline.has_campaigns() %}
{% set origin = churnline.fetch_panel_origin(panel_origin) if input_mode == 'panel' else {} %}

{#- Each alias is that of the relation in int_churnline__cohort_features. #}
{% set features = [] %}
{% for input, alias, model_name in [
    ('customers', 'labelled_rows', 'stg_churnline__labelled_rows'),
    ('panel', 'labelled_rows', 'stg_churnline__labelled_rows'),
    ('subscriptions', 'subscriptions', 'int_churnline__subscription_features'),
    ('events', 'recency_frequency', 'int_churnline__recency_frequency_features'),
    ('events', 'windows', 'int_churnline__window_features'),
    ('events', 'varieties', 'int_churnline__variety_features'),
    ('attributes', 'attributes', 'int_churnline__attribute_features'),
    ('extra_features', 'extra_features', 'stg_churnline__extra_features'),
] if churnline.has_input(input) %}
    {% for column in churnline.list_feature_columns(ref(model_name)) %}
        {% set origin_input = (origin.features or {}).get(column.name, {}).get('input', input) %}
        {% set entry = churnline.get_feature_entry(column.name, origin_input) %}
        {% set sql = alias ~ '.' ~ column.sql %}
        {% do features.append(dict(
            column, input=origin_input, entry=entry, is_last=entry.has_low_precedence is true and input != 'panel',
            sql='coalesce(' ~ sql ~ ', 0)' if entry.is_count and input == 'events' else sql,
        )) %}
    {% endfor %}
{% endfor %}

{#- On a name collision, the later feature gets its input's name as a suffix. #}
{% set rows, used_names, valid_names = [], {}, (origin.names or []) | list %}
{% for feature in features | sort(attribute='is_last') %}
    {% set name, entry = feature.name ~ ('__' ~ feature.input if feature.name | lower in used_names), feature.entry %}
    {% do used_names.update({name | lower: true}) %}
    {% do valid_names.extend([name, feature.name]) %}
    {% do rows.append([
        loop.index, name, feature.name, feature.input, feature.type, feature.sql,
        churnline.is_listed(name, 'exclude_columns') or churnline.is_listed(feature.name, 'exclude_columns'),
        churnline.is_listed(name, 'keep_columns'), entry.is_user_supplied is true, entry.needs_long_log is true,
        entry.get('type') or none, entry.get('column'), entry.description, entry.group,
        entry.group if 'reason' in entry and feature.type != 'VARCHAR' else none, entry.get('reason_order', 1),
        entry.reason or entry.description | replace('_', ' ') ~ ' is {value}',
        entry.missing_reason or name | replace('_', ' ') ~ ' is blank',
        'flag' if entry.is_flag else 'share' if entry.is_share else feature.type | lower,
    ]) %}
{% endfor %}
{% do churnline.validate_feature_names(
    valid_names + (churnline.list_feature_columns(campaigns) if campaigns else []) | map(attribute='name') | list
) %}

with features as (
    {{ churnline.select_literal_table({
        'position': 'integer', 'feature': 'string', 'source_name': 'string', 'input': 'string', 'type': 'string',
        'source_sql': 'string', 'is_excluded': 'boolean', 'is_kept': 'boolean', 'is_user_supplied': 'boolean',
        'needs_long_log': 'boolean', 'event_type_suffix': 'string', 'event_column': 'string', 'description': 'string',
        'feature_group': 'string', 'reason_group': 'string', 'reason_order': 'integer', 'reason_template': 'string',
        'missing_reason': 'string', 'kind': 'string',
    }, rows) }}
)

select
    *,
    -- This feature represents the amounts of events in the checks for training-serving skew.
    source_name = 'amount_latest' and input = 'events' as is_event_amount,
    -- The start of the log truncates this feature, so it grows with the date, and a linear model extrapolates that.
    -- A panel of format 1 lacks its replacement, seniority.
    feature = 'days_since_first_event' and input = 'events' and {{ 'seniority' in valid_names }} as grows_with_date
from features
