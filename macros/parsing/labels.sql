{# Parsing of labels and splits. #}

{% macro parse_boolean(text) -%}
    case
        when {{ churnline.matches_padded(text, '(?i)(1([.,]0+)?|y|yes|t|true|churn|churned)[.]?') }} then true
        when {{ churnline.matches_padded(text, '(?i)(0([.,]0+)?|n|no|f|false|retained|stayed|no churn|not churned)[.]?') }}
            then false
    end
{%- endmacro %}


{% macro read_boolean(column) -%}
    {%- if column.type == 'BOOLEAN' -%}
        {{ column.sql }}
    {%- elif churnline.is_numeric(column) -%}
        case {{ column.sql }} when 1 then true when 0 then false end
    {%- else -%}
        {{ churnline.parse_boolean(column.sql ~ '::string') }}
    {%- endif -%}
{%- endmacro %}


{# If churned_value is set, its values mean churned and any other non-missing value means retained. #}
{% macro read_label(column) -%}
    {% set churned_values = churnline.get_list_setting('churned_value') %}
    {% if not churned_values %}
        {{ return(churnline.read_boolean(column)) }}
    {% endif %}

    {% set label = churnline.normalize_label(churnline.read_non_missing(column)) %}
    {% set is_churned -%}
        {{ label }} in (
            {%- for value in churned_values -%}
                {{ churnline.normalize_label(churnline.quote_literal(value)) }}{{ ', ' if not loop.last }}
            {%- endfor -%}
        )
    {%- endset %}
    {{ return('(' ~ is_churned ~ ')') }}
{%- endmacro %}


{# With churned_value, the normalized text of a label that is read as retained. Otherwise NULL. #}
{% macro read_retained_label(column) -%}
    {%- if churnline.get_list_setting('churned_value') -%}
        case when not {{ churnline.read_label(column) }} then {{ churnline.normalize_label(churnline.read_non_missing(column)) }} end
    {%- else -%}
        null::varchar
    {%- endif -%}
{%- endmacro %}


{# YAML parses an unquoted Yes as true, so all spellings of a boolean normalize to the same value. #}
{% macro normalize_label(text) -%}
    coalesce(({{ churnline.parse_boolean(text) }})::varchar, lower({{ text }}))
{%- endmacro %}


{% macro read_split(column) -%}
    case lower({{ churnline.read_text(column) }})
        {%- for word, split in {
            'train': 'train', 'training': 'train',
            'validation': 'validation', 'valid': 'validation', 'val': 'validation',
            'test': 'test', 'testing': 'test', 'live': 'live', 'unused': 'unused',
        }.items() %}
        when '{{ word }}' then '{{ split }}'
        {%- endfor %}
    end
{%- endmacro %}
