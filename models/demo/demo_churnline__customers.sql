{{ config(enabled=churnline.is_demo()) }}

with numbers as (
    select unnest(range(1, {{ churnline.get_setting('demo_customers') | int }} + 1)) as number
),

profiles as (
    select
        printf('C%06d', number) as customer_id,
        date '2023-01-01' + floor(1270 * {{ churnline.draw_uniform('joined', 'number') }})::integer as joined_on,
        ['basic', 'basic', 'plus', 'pro'][1 + floor(4 * {{ churnline.draw_uniform('plan', 'number') }})::integer]
            as first_plan,
        ['ads', 'referral', 'search'][1 + floor(3 * {{ churnline.draw_uniform('channel', 'number') }})::integer]
            as channel,
        0.05 + 0.4 * {{ churnline.draw_uniform('keen', 'number') }} as daily_use
    from numbers
),

-- Time to disengagement is exponential, and shorter on cheaper plans. Most customers churn 40 to 169 days after it.
disengagement as (
    select
        *,
        joined_on + floor(
            -ln({{ churnline.draw_uniform('fades', 'customer_id') }})
            * (250 + 1500 * daily_use)
            * case first_plan when 'basic' then 0.7 when 'plus' then 1.1 else 1.6 end
            * if(channel = 'ads', 0.7, 1.1)
        )::integer as disengaged_on,
        {{ churnline.draw_uniform('fate', 'customer_id') }} as outcome_sample
    from profiles
),

churn_dates as (
    select
        *,
        case
            when outcome_sample < 0.15 then disengaged_on + 1
            when outcome_sample < 0.9
                then disengaged_on + 40 + floor(130 * {{ churnline.draw_uniform('lag', 'customer_id') }})::integer
        end as left_on
    from disengagement
)

select
    customer_id,
    joined_on,
    first_plan,
    channel,
    daily_use,
    disengaged_on,
    left_on,
    if({{ churnline.draw_uniform('returns', 'customer_id') }} < 0.1, left_on + 60, null) as returned_on,
    date '2026-07-01' as exported_on
from churn_dates
