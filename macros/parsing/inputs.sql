{# Opens a raw input. Only staging models call these macros. #}

{#
    For a profile model: the input, with its columns as the database describes them. Each of `nested_names` that is
    inside a column becomes a column too.
#}
{% macro open_input(name, default=none, nested_names=[]) -%}
    {% set raw_relation = churnline.get_input_relation(name, default) %}
    {% set columns = churnline.list_columns(raw_relation) %}
    {% set nested_columns = churnline.list_nested_columns(churnline.create_input(name, raw_relation, columns), nested_names)
        if nested_names else [] %}
    {% set relation = churnline.add_nested_columns(raw_relation, columns + nested_columns) %}
    {% set input = churnline.create_input(name, relation, columns + nested_columns) %}
    {% set may_be_empty = name in ['campaigns', 'suppress', 'contacts'] or churnline.is_empty_run() %}
    {% if not may_be_empty and not churnline.fetch_first_row('select 1 from ' ~ relation ~ ' limit 1') %}
        {{ churnline.raise_validation_error(
            'Input ' ~ name ~ ' has no rows. Check the export or the query that produces it.'
        ) }}
    {% endif %}
    {% do input.update(parts=churnline.list_input_parts(input, relation)) %}
    {{ return(input) }}
{%- endmacro %}


{#
    The command unions files whose number and date formats may differ, and distinguishes them by the column
    churnline_format. Returns one input per distinct value, or none if there is no such column.
#}
{% macro list_input_parts(input, relation) -%}
    {% set parts = [] %}
    {% for row in (churnline.fetch_rows('select distinct churnline_format from ' ~ relation ~ ' order by 1')
        if churnline.find_column(input, 'churnline_format').exists else []) %}
        {% set format = row.churnline_format | string %}
        {% set rows = '(select * from ' ~ relation ~ ' where churnline_format = ' ~ churnline.quote_literal(format) ~ ')' %}
        {% do parts.append(dict(
            churnline.create_input(input.name, rows, input.columns), format=format, numeric_columns=fromjson(format).numeric_columns
        )) %}
    {% endfor %}
    {{ return(parts) }}
{%- endmacro %}


{# Calls the macro `read` once per part of the input, each with the parse options of that part. #}
{% macro read_by_part(read, column) -%}
    case {{ churnline.quote_identifier('raw: churnline_format') }}
        {%- for format, options in column.parse_options.by_part.items() %}
        when {{ churnline.quote_literal(format) }} then {{ read(dict(column, parse_options=options)) }}
        {%- endfor %}
    end
{%- endmacro %}


{# For a staging model: the input, with the fields and parse options that its `profile` relation holds. #}
{% macro open_profiled_input(name, profile, default=none) -%}
    {% set columns = [] %}
    {% for row in churnline.fetch_rows('select * from ' ~ profile.render() ~ ' order by position') %}
        {% do columns.append({'name': row.column_name | string, 'type': row.given_type, 'parse_options': fromjson(row.parse_options)}) %}
    {% endfor %}
    {% set relation = churnline.add_nested_columns(churnline.get_input_relation(name, default), columns) %}
    {{ return(churnline.create_input(name, relation, columns)) }}
{%- endmacro %}


{# The column that the profile assigned to `field`, or a NULL placeholder. #}
{% macro get_field(input, field) -%}
    {% for column in input.columns if field in column.parse_options.get('fields', []) %}
        {{ return(column) }}
    {% endfor %}
    {{ return(churnline.create_missing_column(field)) }}
{%- endmacro %}


{% macro get_input_relation(name, default) -%}
    {% set relation = var('churnline_' ~ name) if churnline.is_input_set(name) else default %}
    {% if not relation %}
        {{ churnline.raise_validation_error(
            'The var churnline_' ~ name ~ ' is empty. Set it to a ref() or a source(), or remove it.'
        ) }}
    {% elif '__dbt__cte__' in relation | string %}
        {{ churnline.raise_validation_error(
            'Input ' ~ name ~ ' is an ephemeral model, whose columns cannot be introspected. Make it a view.'
        ) }}
    {% endif %}
    {{ return(relation) }}
{%- endmacro %}


{#
    Returns the name, columns and FROM-clause SQL of an input. Each column is aliased "raw: name" to avoid
    collisions with package column names. A column's `subquery` selects that column only, which keeps
    per-column introspection linear rather than quadratic in the column count.
#}
{% macro create_input(name, relation, described_columns) -%}
    {% set columns = [] %}
    {% for column in described_columns %}
        {% set raw_name = churnline.quote_identifier('raw: ' ~ column.name) %}
        {% do columns.append(dict(
            column,
            sql=raw_name,
            subquery='(select ' ~ churnline.quote_identifier(column.name) ~ ' as ' ~ raw_name ~ ' from ' ~ relation ~ ')',
            exists=true,
            parse_options=column.get('parse_options', {}),
        )) %}
    {% endfor %}
    {% set sql -%}
        (select * from {{ relation }}) as {{ name }} ({{ columns | join(', ', 'sql') }})
    {%- endset %}
    {{ return({'name': name, 'columns': columns, 'sql': sql}) }}
{%- endmacro %}


{% macro create_missing_column(name) -%}
    {{ return({'name': name, 'type': 'NULL', 'sql': 'null', 'exists': false, 'parse_options': {}}) }}
{%- endmacro %}
