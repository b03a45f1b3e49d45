{# Customer ids. They are preserved verbatim, except for numeric formatting added by data frames or spreadsheets. #}

{% macro read_id(column) -%}
    {%- if column.type in ['FLOAT', 'DOUBLE'] -%}
        {# A data frame converts integer ids to floats if any is missing. -#}
        case
            when try_cast({{ column.sql }} as bigint) = {{ column.sql }} then {{ column.sql }}::bigint::string
            when not isnan({{ column.sql }}) then {{ column.sql }}::string
        end
    {%- elif column.type.startswith('DECIMAL') -%}
        {# Spark writes a zero as 0E-9. -#}
        if({{ column.sql }} = 0, '0', {{ churnline.replace_regex(column.sql ~ '::string', '[.]0+$', '') }})
    {%- elif churnline.is_numeric(column) -%}
        {{ column.sql }}::string
    {%- else -%}
        {%- set text = column.sql ~ '::string' -%}
        case
            {#- In 12.000, the point may be a thousands separator. R writes 100000 as 1e+05. #}
            when not {{ churnline.matches_padded(text, '-?\\d+[.,]0+|\\de\\+0\\d') }}
                or {{ churnline.matches_padded(text, '[1-9]\\d{0,2}[.,]000') }}
                {#- "Nan" can be a name, so only the exact spellings that exports write count as missing. #}
                then {{ churnline.read_non_missing(column, missing='NULL|null|NA|N/A|#N/A|NaN|nan|\\\\N') }}
            when contains({{ text }}, 'e') then try_cast({{ churnline.trim_whitespace(text) }} as double)::bigint::string
            else {{ churnline.replace_regex(churnline.trim_whitespace(text), '[.,]0+$', '') }}
        end
    {%- endif -%}
{%- endmacro %}


{# Integer ids keep their type, which is several times faster to store. Downstream models cast them to text. #}
{% macro read_id_or_row_number(column) -%}
    {%- if not column.exists -%}
        row_number() over ()
    {%- else -%}
        {{ column.sql if column.type.endswith(('INT', 'INTEGER')) else churnline.read_id(column) }}
    {%- endif -%}
{%- endmacro %}


{# Whether an id lost precision as a float or is a spreadsheet error value. Either would merge customers. #}
{% macro is_corrupted_id(column) -%}
    {%- if column.type in ['FLOAT', 'DOUBLE'] -%}
        abs({{ column.sql }}) >= {{ 2 ** (24 if column.type == 'FLOAT' else 53) }} and not isnan({{ column.sql }})
    {%- elif column.type == 'VARCHAR' -%}
        {{ churnline.matches_padded(
            column.sql, '\\d[.,]\\d+[eE]\\+?\\d\\d?|\\d(E\\+\\d|e\\+[1-9])\\d|#(REF!|VALUE!|NAME\\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!)'
        ) }}
    {%- else -%}
        false
    {%- endif -%}
{%- endmacro %}


{# Parses the id and raises an error if it is corrupted, for models that cannot report an input row number. #}
{% macro read_validated_id(input, column) -%}
    case
        when {{ churnline.is_corrupted_id(column) }} then {{ churnline.build_error_expression(
            'Input {}, column "{}" has an id that was rounded or lost, "{}". Export the ids as text.',
            churnline.quote_literal(input.name), churnline.quote_literal(column.name), column.sql ~ '::string'
        ) }}
        else {{ churnline.read_id(column) }}
    end
{%- endmacro %}


{# Normalizes an id for approximate matching: drops case, punctuation, a trailing .0 and leading zeros. #}
{% macro normalize_id(id) -%}
    {%- set lowercase = churnline.to_half_width('lower(nfc_normalize(' ~ id ~ '))') -%}
    {%- set without_decimals = 'regexp_replace(' ~ lowercase ~ ", '[.,](0{1,2}|0{4,})$', '')" -%}
    {%- set alphanumeric = 'regexp_replace(' ~ without_decimals ~ ", '[^\\pL\\pN]', '', 'g')" -%}
    nullif(regexp_replace(regexp_replace({{ alphanumeric }}, '^0+(.)', '\1'), '(\pL)0+(\d)', '\1\2', 'g'), '')
{%- endmacro %}


{# Classifies an id as an email address, a value that contains a digit, or a word. #}
{% macro classify_id(id) -%}
    case when contains({{ id }}, '@') then 'address' when regexp_matches({{ id }}, '\d') then 'number' else 'word' end
{%- endmacro %}


{# The letters before a digit or a separator, such as cus in cus_N4x9, or '' if there are none. #}
{% macro extract_id_prefix(id) -%}
    if(contains({{ id }}, '@'), '', regexp_extract(lower({{ id }}), '^(\pL+)[\pN_-]', 1))
{%- endmacro %}
