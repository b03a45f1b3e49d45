select customer, plan, created as updated_at from {{ ref('customers') }}
