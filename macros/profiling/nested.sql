{# Finds fields inside JSON text, structs and arrays, such as items.data[].price.unit_amount. #}

{#
    Returns a column for each of `names` that is inside a column of `input`. Its parse option `nested` has the `parent`
    column, its `encoding`, the `array` path within that, if any, and the `path` of the field.
#}
{% macro list_nested_columns(input, names) -%}
    {% set columns, encodings = [], {} %}
    {% for name in names | unique if '.' in name and not churnline.find_column(input, name).exists %}
        {% set head, has_array, tail = name.partition('[].') %}
        {% set keys = head.split('.') %}
        {% for length in range(keys | length + (1 if has_array else 0) - 1, 0, -1) if name not in columns | map(attribute='name') %}
            {% set parent = churnline.find_column(input, keys[:length] | join('.')) %}
            {% if parent.exists and parent.name not in encodings %}
                {% do encodings.update({parent.name: churnline.detect_nested_encoding(parent)}) %}
            {% endif %}
            {% if parent.exists and encodings[parent.name] %}
                {% do columns.append({'name': name, 'type': 'VARCHAR', 'parse_options': {'nested': {
                    'parent': parent.name,
                    'encoding': encodings[parent.name],
                    'array': keys[length:] if has_array else none,
                    'path': tail.split('.') if has_array else keys[length:],
                }}}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(columns) }}
{%- endmacro %}


{% macro is_nested_type(column) -%}
    {{ return(column.type.startswith(('STRUCT', 'MAP', 'ARRAY', 'JSON')) or column.type.endswith('[]')) }}
{%- endmacro %}


{# `typed` for a nested type, `json` or `python` if every value is an object or an array in that notation, or else none. #}
{% macro detect_nested_encoding(column) -%}
    {% if column.type != 'VARCHAR' %}
        {{ return('typed' if churnline.is_nested_type(column) else none) }}
    {% endif %}
    {% for encoding in ['json', 'python'] if churnline.fetch_first_row(
        'select bool_and(' ~ churnline.matches_regex(column.sql, '(?s)\\s*[\\[{].*') ~ ' and '
        ~ churnline.extract_json(churnline.to_json_text(column.sql, encoding), []) ~ ' is not null) as is_valid from '
        ~ column.subquery ~ ' where ' ~ churnline.read_non_missing(column) ~ ' is not null'
    ).is_valid %}
        {{ return(encoding) }}
    {% endfor %}
    {{ return(none) }}
{%- endmacro %}
