{{ config(
    materialized='churnline_table_macro',
    enabled=churnline.has_campaigns() or churnline.keeps_history(),
    meta={'parameters': ['relation_name']},
) }}

{#- Omit the database name, so that the macro still works after the database file is renamed. #}
{% set input_mode = churnline.get_input_mode() %}
{% set customers = ref('int_churnline__customers').include(database=false) if churnline.has_dates() %}
{% if input_mode == 'subscriptions' %}
    {% set history = ref('int_churnline__history').include(database=false) %}
    {% set billing = ref('int_churnline__billing').include(database=false) %}
    {% set episodes = ref('int_churnline__subscription_episodes').include(database=false) %}
    {% set revenue_steps = ref('int_churnline__revenue_steps').include(database=false) if churnline.has_mrr() %}
{% elif input_mode == 'events' %}
    {% set censoring = ref('int_churnline__event_censoring_date').include(database=false) %}
    {% set activity = ref('int_churnline__activity').include(database=false) %}
{% elif input_mode in ['panel', 'scores'] %}
    {% set labelled = ref('int_churnline__members' if input_mode == 'panel' else 'stg_churnline__scores')
        .include(database=false) %}
{% endif %}

-- depends_on: {{ ref('stg_churnline__settings') }}
with dated as (
    select * from query_table(relation_name)
)

{% if input_mode == 'subscriptions' %}
    select
        dated.*,
        case when episodes.customer_id is not null then {{ churnline.classify_subscriber_outcome('dated') }} end
            as outcome,
        dated.label_until + billing.max_break_days <= history.complete_before as is_closed,
        -- An end counts only after its allowed break has elapsed, since the subscription may still resume.
        least(
            {{ 'contractions.contracted_on,' if churnline.get_setting('contraction_share') }}
            case
                when
                    episodes.ended_on
                    < history.complete_before - {{ churnline.get_allowed_break_days("episodes.end_kind = 'pause'") }}
                    then episodes.ended_on
            end
        ) as settled_on
    from dated
    cross join {{ history }} as history
    cross join {{ billing }} as billing
    left join {{ episodes }} as episodes
        on
            dated.customer_id = episodes.customer_id
            and dated.prediction_date > episodes.started_on and dated.prediction_date <= episodes.next_started_on
    {% if churnline.has_mrr() %}
        left join (
            {{ churnline.select_contractions(
                '(select distinct customer_id, prediction_date, label_until from dated)', revenue_steps
            ) }}
        ) as contractions
            on
                dated.customer_id = contractions.customer_id and dated.prediction_date = contractions.prediction_date
                and dated.label_until = contractions.label_until
    {% endif %}
{% elif input_mode == 'events' %}
    select
        dated.*,
        case
            when activity.event_on < dated.label_until then 'stayed'
            when customers.customer_key is not null then 'churned'
        end as outcome,
        dated.label_until <= censoring.censoring_date as is_closed,
        activity.event_on as settled_on
    from dated
    cross join {{ censoring }} as censoring
    left join {{ customers }} as customers on dated.customer_id = customers.customer_id
    asof left join (
        select customer_key, event_on from {{ activity }}
        where
            is_activity and gap_days is distinct from 0 and event_on >= (select min(label_from) from dated)
            and customer_key in (
                select customer_key from {{ customers }}
                where customer_id in (select customer_id from dated)
            )
    ) as activity on customers.customer_key = activity.customer_key and dated.label_from <= activity.event_on
{% else %}
    {% set label_outcome = "case when is_churned then 'churned' when not is_churned then 'stayed' end" %}
    select dated.*, labels.outcome, labels.outcome is not null as is_closed, null::date as settled_on
    from dated
    left join (
        {% if input_mode == 'panel' %}
            select
                customer_id, prediction_date,
                case when status in ('left_in_blackout', 'other_ending') then status else {{ label_outcome }} end
                    as outcome
            from {{ labelled }}
            inner join {{ customers }} using (customer_key)
        {% elif input_mode == 'scores' %}
            select customer_id::varchar as customer_id, prediction_date, {{ label_outcome }} as outcome
            from {{ labelled }}
            where prediction_date is not null
        {% else %}
            select null::varchar as customer_id, null::date as prediction_date, null::varchar as outcome
        {% endif %}
    ) as labels
        on dated.customer_id = labels.customer_id and dated.prediction_date = labels.prediction_date
{% endif %}
