{{ config(materialized='view', enabled=churnline.has_scores()) }}

{% set prices = ref('int_churnline__plan_prices') if churnline.has_owner_column() %}

with options as (
    select
        plan, offer_index, tie_break_hash, arm = 'contact' as is_contact, priority, saving, unit_spend, capacity, owner,
        owner_capacity
    from {{ ref('int_churnline__priced_contacts') }}
    where is_profitable and plan is not null
)

{% if prices %},
    gains as (
        select options.*, options.priority - offer_dual.price - budget_dual.price * options.unit_spend as gain
        from options
        inner join {{ prices }} as offer_dual using (plan, offer_index)
        inner join {{ prices }} as budget_dual on options.plan = budget_dual.plan and budget_dual.offer_index = 0
    ),

    -- What a customer gains from the owner's time, over the best offer that takes none of it.
    advantages as (
        select
            plan,
            tie_break_hash,
            owner,
            is_contact,
            max(owner_capacity) as max_contacts,
            max(case when owner_capacity is not null then gain end)
            - greatest(0, max(case when owner_capacity is null then gain end)) as advantage
        from gains
        group by plan, tie_break_hash, owner, is_contact
        having max(owner_capacity) is not null
    ),

    admitted as (
        select plan, tie_break_hash from advantages
        qualify {{ churnline.count_earlier_contacts(
            'is_contact',
            '(partition by plan, owner order by advantage desc, tie_break_hash asc rows unbounded preceding)'
        ) }} < max_contacts
    )

    select options.* from options
    left join admitted on options.plan = admitted.plan and options.tie_break_hash = admitted.tie_break_hash
    where options.owner_capacity is null or admitted.plan is not null
{% else %}
    select * from options
{% endif %}
