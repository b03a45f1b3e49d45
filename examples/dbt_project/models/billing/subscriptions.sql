-- Simulated. Light users and those on the starter plan leave sooner.
with lives as (
    select
        customer,
        created,
        created + to_days(ceil(
            -ln({{ draw('life', 'customer') }}) * 4000 * daily_use * if(plan = 'team', 1.5, 0.7)
        )::integer) as leaves_at
    from {{ ref('customers') }}
)

select
    replace(customer, 'cus', 'sub') as id,
    customer,
    epoch(created)::bigint as start_date,
    if(leaves_at < '2026-07-01', epoch(leaves_at)::bigint, null) as ended_at,
    if(ended_at is null, 'active', 'canceled') as status
from lives
