{% macro quote_list(values) -%}
    [{% for value in values %}{{ churnline.quote_literal(value) }}{{ ', ' if not loop.last }}{% endfor %}]::varchar[]
{%- endmacro %}


{# A query with one row per string in `values`, in a column called `name`. #}
{% macro select_literal_rows(values, name) -%}
    {{ churnline.select_literal_table({name: 'string'}, values | batch(1)) }}
{%- endmacro %}


{# A query with `rows`, each a list of values. `types` maps column names to SQL types. #}
{% macro select_literal_table(types, rows) -%}
    select {% for name, type in types.items() %}{{ name }}::{{ type }} as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
    from (
        {#- VALUES needs at least one row. #}
        values (false{{ ', null' * types | length }})
        {%- for row in rows %},
        (true{% for value in row %}, {{ churnline.quote_literal(value) }}{% endfor %})
        {%- endfor %}
    ) as literals (is_row, {{ types | join(', ') }})
    where is_row
{%- endmacro %}


{# Converts full-width digits and lowercase letters, as typed with East Asian input methods, to ASCII. #}
{% macro to_half_width(text) -%}
    if(bit_length({{ text }}) = 8 * length({{ text }}), {{ text }}, translate(
        {{ text }},
        '０１２３４５６７８９．，－ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ',
        '0123456789.,-abcdefghijklmnopqrstuvwxyz'
    ))
{%- endmacro %}


{# Comparison key that ignores case, character width and trailing periods: "Sign in" equals "SIGN IN.". #}
{% macro fold_case(word) -%}
    trim(trailing '.' from {{ churnline.to_half_width('lower(' ~ word ~ ')') }})
{%- endmacro %}
