{# Parsing of text and categorical columns. #}

{% macro read_text(column) -%}
    nullif({{ churnline.trim_whitespace(column.sql ~ '::string') }}, '')
{%- endmacro %}


{# Text in Unicode NFC, since accents may be precomposed or combining. Ids are not normalized. #}
{% macro read_word(column) -%}
    {{ churnline.normalize_nfc(churnline.read_text(column)) }}
{%- endmacro %}


{# Parses a categorical value. Variants such as "plus" and "Plus." map to the most frequent spelling. #}
{% macro read_category(column) -%}
    {% set word = churnline.read_word(column) %}
    {% set variants = column.parse_options.get('spelling_variants') %}
    {% if not variants %}
        {{ return(word) }}
    {% endif %}
    case {{ word }}
        {% for variant, canonical in variants %}when {{ churnline.quote_literal(variant) }} then {{ churnline.quote_literal(canonical) }} {% endfor %}
        else {{ word }}
    end
{%- endmacro %}


{# Trimmed text, or NULL if it is empty or matches `missing`, a regex of missing-value markers. #}
{% macro read_non_missing(column, missing='(?i:na|n/a|#n/a|nan|null|\\\\n)') -%}
    {#- A regex, since DuckDB plans a long IN list as a join over every row, even if the result is unused. -#}
    case
        when not {{ churnline.matches_padded(column.sql ~ '::string', missing ~ '|') }}
            then {{ churnline.trim_whitespace(column.sql ~ '::string') }}
    end
{%- endmacro %}


{# Whether `text` matches `pattern`, ignoring surrounding whitespace. Faster than trimming first. #}
{% macro matches_padded(text, pattern) -%}
    {{ churnline.matches_regex(text, '\\p{Zs}*(?:' ~ pattern ~ ')\\p{Zs}*') }}
{%- endmacro %}


{# Whether the value is a spreadsheet formula error, such as #N/A or #REF!, so that the true value is unknown. #}
{% macro is_error_cell(column) -%}
    {{ churnline.matches_padded(column.sql, '#(N/A|[A-Z/0_]+[!?])') if column.type == 'VARCHAR' else 'false' }}
{%- endmacro %}
