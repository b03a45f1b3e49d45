{{ config(enabled=churnline.has_scores()) }}

{% if churnline.has_features() %}

    with effects as (
        select * from {{ ref('int_churnline__reason_effects') }}
    ),

    live_scores as (
        select * from {{ ref('int_churnline__live_scores') }}
    ),

    templates as (
        select * from {{ ref('int_churnline__feature_catalogue') }}
    ),

    arms as (
        select distinct customer_id, arm from {{ ref('int_churnline__selected_contacts') }}
    ),

    latest_date as (
        select max(prediction_date) as prediction_date from live_scores
    ),

    -- Format only distinct values, since formatting is slow.
    formatted as (
        select
            distinct_values.*,
            coalesce(nullif(text, ''), {{ churnline.format_feature_value('number') }}, 'blank') as value,
            coalesce(nullif(usual_text, ''), {{ churnline.format_feature_value('usual_number') }}, 'blank')
                as usual_value,
            replace(
                if(
                    value = '1',
                    regexp_replace(
                        reason_template, '(\{value\}(?: [^ 0-9]+)*? (?:day|event|kind|subscription|time))s\b', '\1'
                    ),
                    reason_template
                ),
                '{value}', value
            ) as statement,
            case
                when kind = 'flag' then reason_template
                when value = 'blank' then missing_reason
                when usual_value in ('blank', value) then statement
                when templates.feature = 'days_since_last_event' then statement || ', usually ' || usual_value
                else statement || ', against a typical ' || usual_value
            end as reason
        from (select distinct feature, number, text, usual_number, usual_text from effects) as distinct_values
        inner join templates on lower(distinct_values.feature) = lower(templates.feature)
        cross join latest_date
    )

    select
        effects.customer_id, effects.rank, effects.feature,
        formatted.value, formatted.usual_value, effects.effect, formatted.reason, arms.arm
    from effects
    inner join arms on effects.customer_id = arms.customer_id
    inner join formatted
        on
            effects.feature = formatted.feature
            {% for name in ['number', 'text', 'usual_number'] %}
                and effects.{{ name }} is not distinct from formatted.{{ name }}
            {% endfor %}

{% else %}
    -- depends_on: {{ ref('stg_churnline__settings') }}
    {{ churnline.select_no_rows() }}
{% endif %}
