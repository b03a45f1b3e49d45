{#
    A profile has one row per column of an input. Its parse_options, a JSON object, holds what was detected:

    fields              The names by which the staging model reads the column.
    role                The column's role, as churnline__input_columns shows it.
    read_as             id, number, date, time, boolean, category or text.
    decimal_mark        The decimal separator, for numbers in text.
    date_order          `day first` or `month first`, for ambiguous dates in text.
    by_part             Those two for each part of the input, if the parts differ. See list_input_parts.
    spelling_variants   Pairs of a category's spelling and its most frequent spelling.
    nested              For a field inside another column: where it is. See list_nested_columns.
    feature_type        For a feature: how read_feature parses it.
    values_left_out     For a numeric feature: examples of the non-numeric values that are parsed as missing.
#}

{# Assigns `column` to `field`, and detects the options that parsing it as `read_as` needs. Renders no SQL. #}
{% macro profile_field(input, field, column, read_as=none) -%}
    {% if column.exists %}
        {% do column.parse_options.setdefault('fields', []).append(field) %}
        {% do churnline.detect_parse_options(input, column, read_as) if read_as %}
    {% endif %}
{%- endmacro %}


{% macro profile_value_and_segment(input) -%}
    {% do churnline.profile_field(input, 'value', churnline.get_value_column(input), 'number') %}
    {% do churnline.validate_currency_symbols(input, churnline.get_field(input, 'value')) %}
    {% do churnline.profile_field(input, 'segment', churnline.get_segment_column(input), 'category') %}
    {% do churnline.profile_field(input, 'owner', churnline.get_owner_column(input), 'category') %}
{%- endmacro %}


{# Profiles an input whose columns are fixed and required. `read_as` maps each name to how it is parsed. #}
{% macro profile_fixed_input(input, read_as) -%}
    {% for name, column in churnline.get_fixed_columns(input, read_as).items() %}
        {% if not column.exists %}
            {{ churnline.raise_validation_error(
                'Input ' ~ input.name ~ ' has no column "' ~ name ~ '". It needs ' ~ read_as | join(' and ') ~ '.'
            ) }}
        {% endif %}
        {% do churnline.profile_field(input, name, column, read_as[name]) %}
    {% endfor %}
{%- endmacro %}


{% macro detect_parse_options(input, column, read_as) -%}
    {% set options = churnline.record_parse_options(column, read_as=read_as).parse_options %}
    {% if input.parts and read_as in ['number', 'date', 'time'] and column.type == 'VARCHAR' %}
        {% do churnline.detect_options_by_part(input, column, read_as) %}
    {% elif read_as == 'number' and not churnline.is_numeric(column) %}
        {% do options.update(decimal_mark=churnline.detect_decimal_separator(input, column)) %}
    {% elif read_as in ['date', 'time'] and not churnline.is_temporal(column) and not churnline.is_numeric(column) %}
        {% do churnline.validate_day_month_not_swapped(input, column) %}
        {% if not churnline.get_setting('date_format') and not churnline.is_spark() %}
            {% do options.update(date_order=churnline.detect_date_order(input, column)) %}
        {% endif %}
    {% elif read_as == 'category' and 'spelling_variants' not in options %}
        {% do churnline.detect_spelling_variants(column.subquery, [column]) %}
    {% endif %}
{%- endmacro %}


{% macro detect_options_by_part(input, column, read_as) -%}
    {% set by_part, name = {}, 'decimal_mark' if read_as == 'number' else 'date_order' %}
    {% for part in input.parts %}
        {% set part_column = dict(column, subquery=churnline.find_column(part, column.name).subquery, parse_options={}) %}
        {% set numeric_names = [] %}
        {% for alias in column.name.split(',') if churnline.normalize_name(alias) in part.numeric_columns %}
            {% do numeric_names.append(alias) %}
        {% endfor %}
        {% if numeric_names and read_as == 'number' %}
            {% do part_column.parse_options.update(decimal_mark='.') %}
        {% else %}
            {% do churnline.detect_parse_options(part, part_column, read_as) %}
        {% endif %}
        {% do by_part.update({part.format: part_column.parse_options}) %}
    {% endfor %}
    {% set values = by_part.values() | map(attribute=name) | select | unique | sort %}
    {% do column.parse_options.update({name: values | join(' and ') or none}) %}
    {% do column.parse_options.update(by_part=by_part) if values | length > 1 %}
{%- endmacro %}


{% macro record_parse_options(column) -%}
    {% do column.parse_options.update(kwargs) %}
    {{ return(column) }}
{%- endmacro %}


{# The body of a profile model. #}
{% macro select_profile(input) -%}
    {% set rows = [] %}
    {% for column in input.columns if 'nested' not in column.parse_options or 'fields' in column.parse_options %}
        {% do rows.append([
            loop.index, column.name, column.type, tojson(column.parse_options),
            ' ' ~ column.parse_options.get('fields', []) | join(' ') ~ ' ',
        ]) %}
    {% endfor %}
    select
        '{{ input.name }}' as input,
        profile.*,
        {% if churnline.get_setting('skip_bad_rows') | float > 0 %}
            (select count(*) from {{ input.sql }}) as input_rows
        {% else %}
            null::bigint as input_rows
        {% endif %}
    from ({{ churnline.select_literal_table({
        'position': 'integer', 'column_name': 'string', 'given_type': 'string', 'parse_options': 'string', 'fields': 'string',
    }, rows) }}) as profile
{%- endmacro %}


{# SQL for whether a row of a profile is the column of `field`. #}
{% macro is_field(field) -%}
    contains(fields, ' {{ field }} ')
{%- endmacro %}
