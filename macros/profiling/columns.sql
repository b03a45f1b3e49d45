{# Resolves a name or a setting to an input column. #}

{# Finds column `name`, ignoring case and separators. If absent, returns a NULL placeholder with exists=false. #}
{% macro find_column(input, name) -%}
    {% set matches = [] %}
    {% for column in input.columns if name is not none %}
        {% if column.name | lower == name | string | lower %}
            {{ return(column) }}
        {% elif churnline.normalize_name(column.name) == churnline.normalize_name(name) %}
            {% do matches.append(column) %}
        {% endif %}
    {% endfor %}
    {% if matches | length > 1 %}
        {{ churnline.raise_validation_error(
            'Input ' ~ input.name ~ ' has several columns that could be "' ~ name ~ '": '
            ~ matches | join(', ', 'name') ~ '. Give the exact name, or rename the others.'
        ) }}
    {% endif %}
    {{ return(matches[0] if matches else churnline.create_missing_column(name)) }}
{%- endmacro %}


{% macro normalize_name(name) -%}
    {{ return(modules.re.sub('[\\s_.-]', '', name | string | lower)) }}
{%- endmacro %}


{# The column named by `setting`. It may be absent only if the setting is unset or equals `optional`. #}
{% macro get_column(input, setting, optional=none) -%}
    {% set name = churnline.get_setting(setting) %}
    {% set is_optional = name is none or name == optional %}
    {% set column = churnline.find_column(input, name) if is_optional
        else churnline.get_required_column(input, name, setting) %}
    {{ return(churnline.record_parse_options(column, role=churnline.get_column_role(setting))) }}
{%- endmacro %}


{% macro get_column_role(setting) -%}
    {{ return('customer_id' if setting.endswith('_id_column') else setting.removesuffix('_column')) }}
{%- endmacro %}


{# Returns column `name`, or raises a validation error that cites `setting`. #}
{% macro get_required_column(input, name, setting) -%}
    {% set column = churnline.find_column(input, name) %}
    {% if not column.exists %}
        {{ churnline.raise_missing_column(input, name, setting) }}
    {% endif %}
    {{ return(column) }}
{%- endmacro %}


{% macro get_id_column(input) -%}
    {% set input_setting = input.name ~ '_id_column' %}
    {% set has_override = var.has_var('churnline_' ~ input_setting)
        and churnline.get_setting(input_setting) is not none %}
    {{ return(churnline.get_column(input, input_setting if has_override else 'customer_id_column')) }}
{%- endmacro %}


{% macro raise_missing_column(input, name, setting) -%}
    {% set input = dict(input, columns=input.columns | rejectattr('name', 'in', ['churnline_file', 'churnline_format']) | list) %}
    {% set may_lack_header = input.columns | length == 1
        or modules.re.search('(?m)^[\\W\\d]+$', input.columns | join('\n', 'name')) %}
    {{ churnline.raise_validation_error(
        'Input ' ~ input.name ~ ' has no column "' ~ name ~ '". Its '
        ~ churnline.format_count(input.columns | length, 'column') ~ ': '
        ~ input.columns | join(', ', 'name') | truncate(600) ~ '.'
        ~ (' If the file has no header, give a name for each column in column_names.' if may_lack_header else '')
        ~ (' Otherwise name' if may_lack_header else ' Name') ~ ' the right one in ' ~ setting ~ '.'
    ) }}
{%- endmacro %}


{# For an input with fixed column `names`. Any other numeric column is rejected as a possible misspelling. #}
{% macro get_fixed_columns(input, names) -%}
    {% set by_name = {} %}
    {% for name in names %}
        {% do by_name.update({name: churnline.find_column(input, name)}) %}
    {% endfor %}
    {% for column in input.columns if column not in by_name.values() and churnline.fetch_first_row(
        'select 1 from ' ~ column.subquery ~ ' where regexp_matches(' ~ column.sql ~ "::varchar, '^\\PL*\\d+(\\PL*|[.\\d]*[eE].?\\d+)$') limit 1"
    ) %}
        {{ churnline.raise_validation_error(
            'Input ' ~ input.name ~ ' has an unknown column, "' ~ column.name ~ '". Correct or remove it.'
            ~ ' The known columns are ' ~ by_name | join(', ') ~ '.'
        ) }}
    {% endfor %}
    {{ return(by_name) }}
{%- endmacro %}


{# Falls back to `default_name`, since a launched campaign uses the default column names regardless of settings. #}
{% macro get_configured_or_default_column(input, setting, default_name) -%}
    {% set column = churnline.find_column(input, churnline.get_setting(setting)) %}
    {{ return(churnline.record_parse_options(column if column.exists else churnline.find_column(input, default_name), role=default_name)) }}
{%- endmacro %}


{% macro get_value_column(input) -%}
    {% set name = churnline.get_setting('value_column') %}
    {% set column = churnline.find_column(input, name) %}
    {# A column with the default name may be categorical ("high", "low"). Ignore it if no value is numeric. #}
    {% if name == 'customer_value' and column.type == 'VARCHAR' and not churnline.fetch_first_row(
        'select 1 from ' ~ column.subquery ~ ' where ' ~ churnline.matches_regex(column.sql, '(?s)\\PL*\\d.*') ~ ' limit 1'
    ) %}
        {{ return(churnline.find_column(input, none)) }}
    {% endif %}
    {{ return(churnline.record_parse_options(column, role='value')) }}
{%- endmacro %}


{% macro get_segment_column(input) -%}
    {{ return(churnline.record_parse_options(churnline.find_column(input, churnline.get_setting('segment_column')), role='segment')) }}
{%- endmacro %}


{% macro get_owner_column(input) -%}
    {{ return(churnline.record_parse_options(churnline.find_column(input, churnline.get_setting('owner_column')), role='owner')) }}
{%- endmacro %}


{% macro is_listed(name, setting) -%}
    {% for item in churnline.get_list_setting(setting) if churnline.normalize_name(item) == churnline.normalize_name(name) %}
        {{ return(true) }}
    {% endfor %}
    {{ return(false) }}
{%- endmacro %}


{% macro is_reserved(name) -%}
    {{ return(
        name | lower in ['customer_id', 'prediction_date', 'is_churned', 'split']
        or (name | lower).startswith('churnline_')
    ) }}
{%- endmacro %}
