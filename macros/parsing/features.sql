{# Parsing of user-supplied features, as their profile describes them. #}

{# Each feature's quoted `name`, and the `sql` that parses it. #}
{% macro read_features(input) -%}
    {% set features = [] %}
    {% for column in input.columns if 'feature_type' in column.parse_options %}
        {% do features.append({'name': churnline.quote_identifier(column.name), 'sql': churnline.read_feature(column)}) %}
    {% endfor %}
    {{ return(features) }}
{%- endmacro %}


{% macro read_feature(column) -%}
    {%- set type = column.parse_options.get('feature_type', 'category') -%}
    {%- if type == 'excluded' -%}
        {# The column is kept, so that its name can be distinguished from a misspelt one. -#}
        null::string
    {%- elif type == 'plain number' -%}
        try_cast({{ column.sql }} as double)
    {%- elif type in ['number', 'wide number'] -%}
        {%- set sql = churnline.to_half_width(column.sql) if type == 'wide number' else column.sql -%}
        nullif({{ churnline.read_number(dict(column, sql=sql)) }}, 'nan'::double)
    {%- elif type == 'boolean' -%}
        {{ churnline.read_boolean(column) }}
    {%- elif type == 'time' -%}
        {{ churnline.read_time(column) }}
    {%- elif type == 'category' -%}
        {{ churnline.read_category(column) }}
    {%- else -%}
        {{ column.sql }}::{{ type }}
    {%- endif -%}
{%- endmacro %}
