{{ config(enabled=churnline.has_scores()) }}

-- Lagrangian relaxation: estimate a shadow price for each capped offer, at which its demand equals its capacity,
-- and one for plan_budget, at offer_index 0. Each pool of owners has one too, at a negative offer_index. Prices only
-- guide the allocation: int_churnline__plan_options and int_churnline__plan_steps enforce the limits at any prices.
with recursive offers as (
    select * from {{ ref('int_churnline__list_rules') }}
    where plan is not null
    qualify bool_or(capacity is not null or is_owner_limited) over (partition by plan)
),

priced_contacts as (
    select * from {{ ref('int_churnline__priced_contacts') }}
),

options as materialized (
    select plan, offer_index, tie_break_hash, priority, unit_spend, owner, owner_capacity from priced_contacts
    where is_profitable and arm = 'contact' and plan in (select plan from offers)
),

-- Owners whose last place within capacity is worth about the same share a pool, which bounds the number of prices.
owners as (
    select
        plan,
        owner,
        least(max(owner_capacity), count(*)) as capacity,
        -ntile(12) over (
            partition by plan
            order by list_reverse_sort(list(priority))[greatest(max(owner_capacity), 1)::bigint] nulls first, owner asc
        ) as pool_index
    from (
        select plan, owner, max(owner_capacity) as owner_capacity, max(priority) as priority from options
        where owner_capacity > 0
        group by plan, owner, tie_break_hash
    ) as customers
    group by plan, owner
),

-- Downsample: one customer, weighted by group size, represents those with max_priority within about 2%.
representatives as (
    select
        plan,
        min(tie_break_hash) as tie_break_hash,
        min_by(max_priority, tie_break_hash) as max_priority,
        count(*) as customers,
        pool_index
    from (
        select plan, tie_break_hash, max(priority) as max_priority, max(pool_index) as pool_index
        from options
        left join owners using (plan, owner)
        group by plan, tie_break_hash
    ) as customers
    group by plan, pool_index, round(50 * ln(max_priority)), tie_break_hash % if(pool_index is null, 3, 1)
),

choices as materialized (
    select
        plan, offer_index, tie_break_hash, priority, unit_spend, max_priority, customers,
        if(owner_capacity is null, null, pool_index) as pool_index
    from options
    inner join representatives using (plan, tie_break_hash)
    where owner_capacity is distinct from 0
),

limits as (
    select plan, offer_index, capacity as limit_value, max(max_priority) / 20 as initial_step from offers
    inner join representatives using (plan)
    group by all
    union all
    select
        plan, 0 as offer_index, any_value(plan_budget) as limit_value, median(priority / unit_spend) / 5 as initial_step
    from offers
    inner join choices using (plan, offer_index)
    group by plan
    union all
    select plan, pool_index, capacity as limit_value, max(max_priority) / 20 as initial_step
    from (select plan, pool_index, sum(capacity) as capacity from owners group by plan, pool_index) as pools
    inner join representatives using (plan, pool_index)
    group by all
),

iterations as (
    select
        plan, offer_index, limit_value, 0::double as price, initial_step as step,
        0::tinyint as direction, 0 as iteration
    from limits

    union all

    (
        -- Softmax choice with an annealed temperature, so that tied customers split between tied offers.
        with choice_weights as (
            select
                choices.*,
                exp(
                    (priority - offer_dual.price - budget_dual.price * unit_spend - coalesce(owner_dual.price, 0))
                    / max_priority
                    / (0.004 + 0.1 * 0.93 ** offer_dual.iteration)
                ) as choice_weight
            from choices
            inner join iterations as offer_dual using (plan, offer_index)
            inner join iterations as budget_dual on choices.plan = budget_dual.plan and budget_dual.offer_index = 0
            left join iterations as owner_dual
                on choices.plan = owner_dual.plan and choices.pool_index = owner_dual.offer_index
        ),

        shares as (
            select
                *,
                customers * choice_weight / (1 + sum(choice_weight) over (partition by plan, tie_break_hash))
                    as expected_customers
            from choice_weights
        ),

        demands as (
            select
                plan,
                coalesce(offer_index, pool_index, 0) as limit_index,
                if(limit_index = 0, sum(expected_customers * unit_spend), sum(expected_customers)) as demand
            from shares
            group by grouping sets ((plan), (plan, offer_index), (plan, pool_index))
            having pool_index is not null or grouping(pool_index) = 1
        ),

        -- Sign-based price update, as in Rprop: step grows by 1.25 while the sign holds, and halves when it flips.
        updates as (
            select
                iterations.*,
                sign(round(coalesce(demands.demand - iterations.limit_value, -1), 4)) as gradient_sign,
                if(gradient_sign < 0 and price = 0, 0, gradient_sign) as next_direction,
                step * case sign(next_direction * direction) when 1 then 1.25 when -1 then 0.5 else 1 end as next_step
            from iterations
            left join demands on iterations.plan = demands.plan and iterations.offer_index = demands.limit_index
        )

        select
            plan,
            offer_index,
            limit_value,
            greatest(price + next_direction * next_step, 0),  -- noqa: AL03
            next_step,
            next_direction,
            iteration + 1  -- noqa: AL03
        from updates
        where iteration < 100
    )
)

select plan, offer_index, price from iterations
where iteration = 100 and offer_index >= 0
