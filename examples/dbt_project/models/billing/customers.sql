-- Simulated. In a real project, this and the two models beside it select from your billing and product sources.
select
    printf('cus_%05d', number) as customer,
    timestamp '2024-07-01' + to_days(floor(700 * {{ draw('created', 'number') }})::integer) as created,
    if({{ draw('plan', 'number') }} < 0.5, 'starter', 'team') as plan,
    0.03 + 0.25 * {{ draw('use', 'number') }} as daily_use
from range(1500) as numbers (number)
