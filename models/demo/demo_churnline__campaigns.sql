{{ config(enabled=churnline.is_demo()) }}

-- A completed randomized trial of the discount, on a separate set of customers. The treatment effect peaks at a churn
-- probability of 0.38, and is slightly adverse at high probabilities.
with numbers as (
    select unnest(range(1, 3 * {{ churnline.get_setting('demo_customers') | int }} + 1)) as number
),

participants as (
    select
        printf('T%06d', number) as customer_id,
        round(0.02 + 0.78 * {{ churnline.draw_uniform('risk', 'number') }}, 4) as probability,
        if({{ churnline.draw_uniform('arm', 'number') }} < 0.5, 'holdout', 'contact') as arm
    from numbers
)

select
    'spring_offer' as campaign,
    'discount' as scenario,
    customer_id,
    arm,
    probability,
    {{ churnline.draw_uniform('outcome', 'customer_id') }}
    < probability - if(arm = 'contact', 0.2 * exp(-(((probability - 0.38) / 0.09) ** 2)) - 0.01, 0) as is_churned
from participants
