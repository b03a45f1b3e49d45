{# Columns of int_churnline__split_assignments other than the date, label and split. #}
{% macro list_split_columns() -%}
    {{ return([
        'row_id', 'customer_key', 'closes_on', 'weight', 'group_hash', 'unused_reason', 'fold',
        'is_sampled', 'trains_test_model', 'trains_live_model',
    ]) }}
{%- endmacro %}


{#
    The features in int_churnline__feature_catalogue, for a model whose columns depend on them. `condition` is SQL.
    Each has name, sql (the quoted name), input, type and source_sql.
#}
{% macro fetch_features(catalogue, condition='true') -%}
    {% set features = [] %}
    {% for row in churnline.fetch_rows(
        'select feature, input, type, source_sql from ' ~ catalogue.render()
        ~ ' where not is_excluded and ' ~ condition ~ ' order by position'
    ) %}
        {% do features.append(dict(row.items(), name=row.feature | string, sql=churnline.quote_identifier(row.feature | string))) %}
    {% endfor %}
    {{ return(features) }}
{%- endmacro %}


{# Value and segment columns, each from the first of the relations `aliases` in which it is not null. #}
{% macro select_value_and_segment(aliases) -%}
    {% for field, type in {'value': 'double', 'segment': 'string'}.items() %}
        coalesce({% for alias in aliases %}{{ alias }}.churnline_{{ field }}, {% endfor %}null::{{ type }})
            as churnline_{{ field }}{{ ',' if loop.first }}
    {% endfor %}
{%- endmacro %}


{# A misspelt name in exclude_columns would leave a leaking column in the model. #}
{% macro validate_feature_names(names) -%}
    {% set known_names = [] %}
    {% for name in names + [
        churnline.get_setting('customer_id_column'), churnline.get_setting('label_column'), churnline.get_setting('split_column')
    ] %}
        {% do known_names.append(churnline.normalize_name(name)) %}
    {% endfor %}
    {% for setting in ['exclude_columns', 'keep_columns'] %}
        {% for name in churnline.get_list_setting(setting) if churnline.normalize_name(name) not in known_names %}
            {{ churnline.raise_validation_error(
                'Setting ' ~ setting ~ ' contains "' ~ name ~ '", which is not a feature. The features are: '
                ~ names | unique | join(', ') | truncate(600) ~ '.'
            ) }}
        {% endfor %}
    {% endfor %}
{%- endmacro %}
