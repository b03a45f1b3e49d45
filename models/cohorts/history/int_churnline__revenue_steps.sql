{{ config(enabled=churnline.has_mrr()) }}

{% set grace_days = churnline.get_setting('grace_days') | int %}

with periods as (
    select * from {{ ref('int_churnline__periods') }}
    where started_on < ended_on
),

movements as (
    select customer_id, started_on as day, mrr_units, 1 as direction from periods
    union all
    select customer_id, ended_on as day, mrr_units, -1 as direction from periods
),

days as (
    select
        customer_id,
        day as from_on,
        sum(sum(direction)) over by_date as periods,
        sum(sum(if(mrr_units is null, direction, 0))) over by_date as null_mrr_count,
        sum(sum(direction * coalesce(mrr_units, 0))) over by_date as total_units,
        lead(day, 1, date '9999-12-31') over by_date as until_on
    from movements
    group by customer_id, day
    -- Skip days with no net change, such as when one invoice replaces the previous one.
    having
        sum(direction) != 0 or sum(if(mrr_units is null, direction, 0)) != 0
        or sum(direction * coalesce(mrr_units, 0)) != 0
    window by_date as (partition by customer_id order by day)
),

overlap_flags as (
    select
        *,
        if(null_mrr_count = 0, total_units, null)::bigint as units,
        -- An overlap, such as an invoice that starts before the previous one ends. It is detectable only once it ends.
        until_on <= from_on + {{ grace_days }}
        and lag(periods, 1, 0) over by_date between 1 and periods - 1
        and lead(periods, 1, 0) over by_date between 1 and periods - 1 as is_overlap
    from days
    window by_date as (partition by customer_id order by from_on)
),

-- A break between periods is not a revenue step: int_churnline__subscription_episodes handles it.
steps as (
    select
        customer_id,
        from_on,
        until_on,
        units,
        is_overlap,
        lead(from_on, 1, date '9999-12-31') over by_date as replaced_on,
        if(lag(is_overlap) over by_date, lag(units, 2) over by_date, lag(units) over by_date) as units_before
    from overlap_flags
    where periods > 0
    window by_date as (partition by customer_id order by from_on)
),

changes as (
    select
        *,
        if(is_overlap, units_before, units) as settled_units,
        nullif(units - units_before, 0) as movement,
        if(units != units_before and not is_overlap, from_on, null) as moved_on
    from steps
)

select
    customer_id,
    from_on,
    until_on,
    replaced_on,
    units,
    settled_units,
    greatest(units, max(settled_units) over by_date) as peak_units,
    if(movement is null, max(moved_on) over by_date, from_on) as changed_on,
    coalesce(movement, max_by(movement, moved_on) over by_date) as last_change,
    -- A decrease that ends within grace_days, such as when one of two invoices is late, is not a contraction.
    if(units is null, null, max(units) over (
        partition by customer_id order by (from_on - date '1970-01-01')::integer
        range between current row and {{ grace_days }} following
    )) as lasting_units
from changes
window by_date as (partition by customer_id order by from_on)
