{{ config(enabled=churnline.is_demo()) }}

with days as (
    -- The event log starts later than the billing history, as is common in real data.
    select
        *,
        unnest(range(greatest(joined_on, date '2024-10-01'), exported_on + 1, interval 1 day))::date as day
    from {{ ref('demo_churnline__customers') }}
),

probabilities as (
    select
        customer_id,
        day,
        day >= disengaged_on and coalesce(day < returned_on, true) as is_disengaged,
        daily_use * if(is_disengaged, 0.25 + 0.75 * exp((disengaged_on - day) / 25), 1) as login_probability,
        {{ churnline.draw_uniform('event', 'customer_id, day') }} as uniform_sample
    from days
    where coalesce(day < left_on, true) or day >= returned_on
),

events as (
    select
        customer_id,
        day + to_minutes(floor(uniform_sample * 1e6)::integer % 1440) as event_at,
        case
            when uniform_sample < login_probability / 10 then 'purchase'
            when uniform_sample < login_probability then 'login'
            when uniform_sample > if(is_disengaged, 0.985, 0.996) then 'support_ticket'
        end as event_type,
        if(event_type = 'purchase', 5 + floor(uniform_sample * 1e6) % 45, null) as amount
    from probabilities
)

select * from events
where event_type is not null
