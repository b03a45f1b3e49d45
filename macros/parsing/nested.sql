{# Reads the fields that list_nested_columns found inside other columns. #}

{# `relation`, with those of `columns` that are nested. The first array among them gives a row for each element. #}
{% macro add_nested_columns(relation, columns) -%}
    {% set fields, arrays = [], [] %}
    {% for column in columns %}
        {% set nested = column.get('parse_options', {}).get('nested') %}
        {% set name = churnline.quote_identifier(nested.parent if nested else column.name) %}
        {% set json = churnline.to_json_text(name, nested.encoding) if nested %}
        {% if not nested %}
            {% do fields.append(name) %}
        {% else %}
            {% do arrays.append(churnline.extract_json(json, nested.array)) if nested.array is not none %}
            {% do fields.append(
                churnline.extract_json(json if nested.array is none else 'churnline_element', nested.path)
                ~ ' as ' ~ churnline.quote_identifier(column.name)
            ) %}
        {% endif %}
    {% endfor %}
    {% if not columns | selectattr('parse_options') | selectattr('parse_options.nested') | list %}
        {{ return(relation) }}
    {% endif %}
    (
        select {{ fields | join(', ') }}
        from (select *, {{ churnline.unnest_json_array(arrays[0]) if arrays else 'null' }} as churnline_element from {{ relation }})
    )
{%- endmacro %}


{#
    pandas writes a nested value to CSV as a Python literal. Its strings in double quotes, which are free text with an
    apostrophe, are blanked.
#}
{% macro to_json_text(sql, encoding) -%}
    {% if encoding != 'python' %}
        {{ return(sql if encoding == 'json' else 'to_json(' ~ sql ~ ')::string') }}
    {% endif %}
    {% set text = namespace(sql=churnline.replace_regex(sql, '"[^"]*"', 'null')) %}
    {% for pattern, replacement in {"'": '"', '\\bNone\\b': 'null', '\\bTrue\\b': 'true', '\\bFalse\\b': 'false'}.items() %}
        {% set text.sql = churnline.replace_regex(text.sql, pattern, replacement) %}
    {% endfor %}
    {{ return(text.sql) }}
{%- endmacro %}
