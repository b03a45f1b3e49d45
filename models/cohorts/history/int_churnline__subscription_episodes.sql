{{ config(enabled=churnline.has_input('subscriptions')) }}

-- depends_on: {{ ref('int_churnline__subscription_freshness') }}
with periods as (
    select distinct customer_id, started_on, ended_on, end_kind, end_reason, known_until, has_skipped_period
    from {{ ref('int_churnline__periods') }}
),

-- The running maximum of ended_on, not the previous row, since periods can nest. A break is a pause only if that latest
-- end is one.
latest as (
    select
        *,
        max(ended_on) over earlier as last_end,
        max(if(end_kind = 'pause', ended_on, null)) over earlier as last_pause,
        max(if(known_until is null, ended_on, null)) over earlier as last_known_end
    from periods
    window earlier as (
        partition by customer_id order by started_on, ended_on rows between unbounded preceding and 1 preceding
    )
),

flagged as (
    select
        *,
        coalesce(started_on - {{ churnline.get_allowed_break_days('last_pause = last_end') }} > last_end, false)
            as is_return,
        -- Another running period makes an unknown stop irrelevant, unless a loss of revenue counts as churn.
        {% if churnline.is_setting_given('contraction_share') %}
            known_until
        {% else %}
            if(known_until is null or last_known_end > ended_on, null, greatest(known_until, last_known_end))
        {% endif %} as unknown_from
    from latest
),

numbered as (
    select
        *,
        count(if(is_return, 1, null)) over (
            partition by customer_id order by started_on, ended_on
        ) as earlier_spells
    from flagged
),

-- Among periods that end on the same day, an end_kind of other has the lowest precedence.
episodes as (
    select
        customer_id,
        earlier_spells,
        min(started_on) as started_on,
        max(ended_on) as ended_on,
        max_by(end_kind, (ended_on, end_kind != 'other', end_kind)) as end_kind,
        max_by(coalesce(end_reason, '(blank)'), (ended_on, end_kind != 'other', end_kind, coalesce(end_reason, '')))
            as end_reason,
        bool_or(has_skipped_period) as has_skipped_period,
        min(if(has_skipped_period, started_on, unknown_from)) as unknown_from,
        max(case when has_skipped_period then date '9999-12-31' when unknown_from is not null then ended_on end)
            as unknown_until
    from numbered
    group by customer_id, earlier_spells
)

select
    *,
    -- Expected lifetimes place a stop on an unknown day midway between its bounds.
    if(
        unknown_until = ended_on and not has_skipped_period,
        unknown_from + floor((ended_on - unknown_from)::integer / 2)::integer,
        ended_on
    ) as estimated_end_on,
    lead(started_on, 1, date '9999-12-31') over (partition by customer_id order by earlier_spells) as next_started_on
from episodes
