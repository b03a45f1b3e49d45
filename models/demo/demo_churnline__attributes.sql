{{ config(enabled=churnline.is_demo()) }}

with customers as (
    select
        *,
        -- Up to 30% of disengaged customers downgrade to the basic plan before they churn.
        if(
            first_plan != 'basic' and {{ churnline.draw_uniform('downgrades', 'customer_id') }} < 0.3
            and disengaged_on + 30 < least(left_on, exported_on),
            disengaged_on + 30,
            null
        ) as downgraded_on
    from {{ ref('demo_churnline__customers') }}
)

select
    customer_id,
    first_plan as plan,
    channel,
    joined_on as dbt_valid_from,
    downgraded_on as dbt_valid_to
from customers
union all
select
    customer_id,
    'basic' as plan,
    channel,
    downgraded_on as dbt_valid_from,
    null as dbt_valid_to
from customers
where downgraded_on is not null
