{# Unpivots a row of int_churnline__model_rows into one row per feature: feature, number, text. #}
{% macro unpivot_features(features, prefix='') -%}
    unnest([
        {%- for feature in features %}
        {%- set column = churnline.quote_identifier(prefix ~ feature.name) %}
        {
            'feature': {{ churnline.quote_literal(feature.name) }},
            'number': {{ column if feature.type != 'VARCHAR' else 'null' }}::double,
            'text': {{ column if feature.type == 'VARCHAR' else 'null' }}::varchar
        },
        {%- endfor %}
    ]::struct(feature varchar, number double, text varchar)[], recursive := true)
{%- endmacro %}


{# Casts a feature to a model input: text, or a number that is finite in float32, which tree models use. #}
{% macro cast_model_input(feature, relation) -%}
    {%- set column = relation ~ '.' ~ feature.sql -%}
    {%- if feature.type == 'VARCHAR' -%}
        {{ column }}
    {%- elif churnline.is_temporal(feature) -%}
        {# Days before the prediction date, so that the value is comparable across prediction dates. -#}
        date_diff('day', {{ column }}, coalesce({{ relation }}.prediction_date, date '1970-01-01'))::double
    {%- elif feature.type == 'DOUBLE' -%}
        case when abs({{ column }}) < 1e38 then {{ column }} end
    {%- else -%}
        {{ column }}::double
    {%- endif -%}
{%- endmacro %}


{# Inverse of cast_model_input, for reasons: formats `number` for display according to the `kind` column. #}
{% macro format_feature_value(number) -%}
    case
        when {{ number }} is null then null
        when kind = 'boolean' then if({{ number }} > 0, 'yes', 'no')
        when kind = 'timestamp' then (coalesce(prediction_date, date '1970-01-01') - {{ number }}::integer)::varchar
        when kind = 'share' then format('{:.0f}%', 100 * {{ number }})
        when abs({{ number }}) between 0.001 and 10 then format('{:.2g}', {{ number }})
        else {{ churnline.format_money(number) }}
    end
{%- endmacro %}
