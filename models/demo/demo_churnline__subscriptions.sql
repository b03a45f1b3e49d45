{{ config(enabled=churnline.is_demo()) }}

with customers as (
    select
        *,
        case first_plan when 'basic' then 120 when 'plus' then 300 else 720 end as customer_value
    from {{ ref('demo_churnline__customers') }}
)

select
    customer_id,
    joined_on as started_at,
    if(left_on < exported_on, left_on, null) as ended_at,
    customer_value
from customers
union all
select
    customer_id,
    returned_on as started_at,
    null as ended_at,
    customer_value
from customers
where returned_on < exported_on
