{{ config(
    enabled=churnline.has_input('events'),
    post_hook=churnline.after_build("{{ churnline.validate_events(ref('stg_churnline__events')) }}"),
) }}

{% set staged_events = ref('stg_churnline__events') %}
{% set offers = ref('int_churnline__offer_events')
    if churnline.get_input_mode() == 'events' and churnline.has_campaigns() %}
{% set has_late_rows = churnline.get_known_on_column() == 'known_on' %}
{% set extras = churnline.list_event_columns(staged_events) %}

with event_ids as (
    select * from {{ ref('stg_churnline__event_ids') }}
),

customer_keys as (
    select * from {{ ref('int_churnline__customers') }}
),

event_types as (
    select * from {{ ref('stg_churnline__event_types') }}
),

customers as (
    select raw_id, customer_key
    from event_ids
    inner join customer_keys using (customer_id)
),

events as (
    select
        customers.customer_key,
        -- An invalid row gets a null event_on, which the validate_events post-hook detects.
        if(events.churnline_problem is null, events.event_on, null) as event_on,
        events.known_on,
        types.type_key::smallint as type_key,
        {{ churnline.to_fixed_point('events.amount') }} as amount_units,
        {% for extra in extras %}
            {{ extra.column if extra.is_text else churnline.to_fixed_point(extra.column) }} as {{ extra.column }},
        {% endfor %}
        {{ 'true' if churnline.is_setting_true('refunds_are_activity') else 'coalesce(amount_units, 0) >= 0' }}
        {{ 'and types.is_listed is true' if churnline.get_list_setting('activity_types') }} as is_activity
    from {{ staged_events }} as events
    inner join customers on events.raw_id = customers.raw_id
    left join event_types as types on events.given_type = types.given_type
    {% if churnline.get_input_mode() == 'events' and churnline.has_campaigns() %}
        anti join {{ offers }} as offers on types.type_key = offers.type_key
    {% endif %}
)

-- The window function also clusters rows by customer, which halves the run time of downstream models.
select
    customer_key,
    event_on,
    {% if has_late_rows %}
        known_on,
    {% endif %}
    type_key,
    amount_units,
    {% for extra in extras %}
        {{ extra.column }},
    {% endfor %}
    {{ churnline.is_activity() }} as is_activity,
    -- In arrival order, so that a late-arriving row never changes the gap_days of an earlier row.
    (event_on - {{ 'max' if has_late_rows else 'lag' }}(event_on) over (
        partition by customer_key{{ ', is_activity' if churnline.is_activity() != 'true' }}
        order by {{ 'known_on, ' if has_late_rows }}event_on
        {{ 'rows between unbounded preceding and 1 preceding' if has_late_rows }}
    ))::integer as gap_days
from events
