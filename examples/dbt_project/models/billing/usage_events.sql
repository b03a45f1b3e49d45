-- Simulated.
with days as (
    select customer, daily_use, unnest(range(start_date, coalesce(ended_at, epoch(date '2026-07-01')::bigint), 86400)) as day
    from {{ ref('subscriptions') }}
    inner join {{ ref('customers') }} using (customer)
)

select
    customer,
    make_timestamp(day * 1000000) as created,
    if({{ draw('kind', 'customer, day') }} < 0.8, 'login', 'export') as event_name
from days
where {{ draw('visit', 'customer, day') }} < daily_use
