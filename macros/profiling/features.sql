{# Type inference for user-supplied features: every input column that has no other role. #}

{# `known_features` maps the features of a panel built by churnline to their types, which are not inferred again. #}
{% macro profile_features(input, other_than, known_features={}) -%}
    {% if input.columns | length > 2000 %}
        {{ churnline.raise_validation_error(
            'Input ' ~ input.name ~ ' has ' ~ churnline.format_count(input.columns | length, 'column')
            ~ ', and the limit is 2,000. Select the columns to use as features.'
        ) }}
    {% endif %}

    {% set other_names, untyped_columns = (other_than + [churnline.get_owner_column(input)]) | selectattr('exists') | map(attribute='name') | list, [] %}
    {% for column in input.columns if column.name not in other_names and not churnline.is_reserved(column.name) %}
        {% set type = known_features.get(column.name, {}).get('type') %}
        {% set is_excluded = churnline.is_listed(column.name, 'exclude_columns') %}
        {% do column.parse_options.setdefault('role', 'excluded' if is_excluded else 'feature') %}
        {% if is_excluded or type in ['VARCHAR', 'BOOLEAN', 'TIMESTAMP', 'BIGINT', 'INTEGER', 'DOUBLE'] %}
            {% do churnline.record_parse_options(column, feature_type='excluded' if is_excluded else type) %}
        {% else %}
            {% do untyped_columns.append(column) %}
        {% endif %}
    {% endfor %}

    {% set profiles = churnline.profile_text_columns(input, untyped_columns | selectattr('type', '==', 'VARCHAR') | list) %}
    {% for column in untyped_columns %}
        {% do churnline.detect_feature_type(input, dict(column, **profiles.get(column.name, {}))) %}
    {% endfor %}
{%- endmacro %}


{# Assigns event_columns to the fields extra_1, extra_2 and so on. A numeric identifier, such as store_id, is a category. #}
{% macro profile_event_columns(input) -%}
    {% set columns = [] %}
    {% for name in churnline.get_event_column_prefixes() %}
        {% do columns.append(churnline.record_parse_options(churnline.get_required_column(input, name, 'event_columns'), role='feature')) %}
        {% do churnline.profile_field(input, 'extra_' ~ loop.index, columns[-1]) %}
    {% endfor %}
    {% set profiles = churnline.profile_text_columns(input, columns | selectattr('type', '==', 'VARCHAR') | list) %}
    {% for raw_column in columns if raw_column.exists %}
        {% set column = dict(raw_column, **profiles.get(raw_column.name, {})) %}
        {% if churnline.is_temporal(column) %}
            {{ churnline.raise_validation_error(
                'Setting event_columns contains "' ~ column.name ~ '", which contains dates or times.'
                ~ ' List only numeric and text columns.'
            ) }}
        {% elif column.kind == 'time' or modules.re.search('(?i:(^|[\\W_])(id|key|code|sku|no))$|[a-z](Id|ID|Code|No)$', column.name) %}
            {% do churnline.detect_parse_options(input, column, 'category') %}
        {% else %}
            {% do churnline.detect_feature_type(input, column) %}
        {% endif %}
    {% endfor %}
{%- endmacro %}


{# A text `column` includes its entry from profile_text_columns. #}
{% macro detect_feature_type(input, column) -%}
    {% set type = column.kind if column.kind in ['plain number', 'wide number', 'number', 'boolean']
        else 'number' if churnline.is_numeric(column)
        else 'boolean' if column.type == 'BOOLEAN'
        else 'time' if churnline.is_temporal(column) or column.kind == 'time' and churnline.parses_as_time(input, column)
        else 'category' %}
    {% do churnline.record_parse_options(column, feature_type=type, values_left_out=column.get('non_numeric_values')) %}
    {% if type == 'plain number' %}
        {% do churnline.record_parse_options(column, read_as='number', decimal_mark='.') %}
    {% elif type == 'wide number' %}
        {% do churnline.detect_parse_options(input, dict(column, sql=churnline.to_half_width(column.sql)), 'number') %}
    {% elif type != 'time' or churnline.is_temporal(column) %}
        {% do churnline.detect_parse_options(input, column, type) %}
    {% endif %}
{%- endmacro %}


{# Whether every non-missing value parses as a time. Version numbers such as 1.2.3 only match the pattern. #}
{% macro parses_as_time(input, column) -%}
    {% do churnline.detect_parse_options(input, column, 'time') %}
    {% set unparsed_row = churnline.fetch_first_row(
        'select 1 from ' ~ (input.sql if input.parts else column.subquery) ~ ' where ' ~ churnline.read_non_missing(column) ~ ' is not null and '
        ~ churnline.read_time(column) ~ ' is null limit 1'
    ) %}
    {% if unparsed_row and churnline.is_spark() %}
        {{ churnline.raise_validation_error(
            'Input ' ~ input.name ~ ', column "' ~ column.name ~ '" seems to contain dates that Spark cannot'
            ~ ' read. Write them as 2026-03-31, set date_format, or list the column in exclude_columns.'
        ) }}
    {% endif %}
    {{ return(not unparsed_row) }}
{%- endmacro %}


{# The dbt snapshot metadata columns or, without a `valid_from` column, all columns not in static_columns. #}
{% macro list_unusable_attributes(input, valid_from) -%}
    {% if valid_from.exists %}
        {{ return(input.columns | selectattr('name', 'in', [
            'dbt_scd_id', 'dbt_updated_at', 'dbt_is_deleted', 'DBT_SCD_ID', 'DBT_UPDATED_AT', 'DBT_IS_DELETED',
        ]) | list) }}
    {% endif %}

    {% set static = [] %}
    {% for name in churnline.get_list_setting('static_columns') %}
        {% do static.append(churnline.get_required_column(input, name, 'static_columns')) %}
    {% endfor %}
    {% if not static and not churnline.get_owner_column(input).exists %}
        {{ churnline.raise_validation_error(
            'Input attributes has no column "' ~ valid_from.name ~ '", so it seems to contain current values.'
            ~ ' Joined to past dates, those would cause target leakage. Use a history table'
            ~ ' such as a dbt snapshot and set valid_from_column, or list the columns that never change'
            ~ ' in static_columns.'
        ) }}
    {% endif %}
    {{ return(input.columns | reject('in', static) | list) }}
{%- endmacro %}
