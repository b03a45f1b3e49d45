{# Parsing of formatted numbers: 1,234.5  1.234,5  1 234,5  $12  12 €  35%  (12)  12- #}

{% macro is_numeric(column) -%}
    {{ return(modules.re.fullmatch('U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\\(.*\\)', column.type) is not none) }}
{%- endmacro %}


{% macro read_number(column) -%}
    {%- if 'by_part' in column.get('parse_options', {}) -%}
        {{ churnline.read_by_part(churnline.read_number, column) }}
    {%- elif column.type == 'FLOAT' or column.type.startswith('DECIMAL') -%}
        {# Cast via text: a FLOAT 0.7 widens to just under 0.7 and would fall below a cutoff of 0.7. -#}
        try_cast({{ column.sql }}::string as double)
    {%- elif churnline.is_numeric(column) or not column.exists -%}
        {{ column.sql }}::double
    {%- else -%}
        {%- set text = churnline.read_text(column) -%}
        {%- set separator = column.parse_options.decimal_mark -%}
        {%- set leading_minus =
            "if(right(" ~ text ~ ", 1) = '-', '-' || trim(trailing '-' from " ~ text ~ "), " ~ text ~ ")" -%}
        {%- set stripped = churnline.replace_regex("translate(" ~ leading_minus ~ ", '" ~ separator ~ "−(', '#--')", '[^0-9#eE+-]', '') -%}
        coalesce(
            {{ churnline.try_cast_number(column.sql ~ '::string') if separator == '.' else 'null' }},
            case when {{ churnline.is_number(text, separator) }} then try_cast(
                replace({{ stripped }}, '#', '.') || if(contains({{ text }}, '%'), 'e-2', '') as double
            ) end
        )
    {%- endif -%}
{%- endmacro %}


{% macro is_number(text, separator) -%}
    {%- set decimal_point = '\\.' if separator == '.' else ',' -%}
    {%- set group_separator = '[' ~ (',' if separator == '.' else '.') ~ "\\pZ'’]" -%}
    {%- set digits = '(([1-9]\\d{0,2}(' ~ group_separator ~ '\\d{3})+|\\d+)('
        ~ decimal_point ~ '\\d*)?|' ~ decimal_point ~ '\\d+)([eE][+-]?\\d+)?' -%}
    {%- set amount = '(\\p{Sc}\\pZ?)?' ~ digits ~ '(\\pZ?[\\p{Sc}%])?' -%}
    {%- set pattern = '[+−-]?' ~ amount ~ '|\\p{Sc}\\pZ?[−-]' ~ digits ~ '|\\(' ~ amount ~ '\\)|' ~ amount ~ '-' -%}
    {{ churnline.matches_regex(text, pattern) }}
{%- endmacro %}
