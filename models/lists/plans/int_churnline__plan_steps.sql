{{ config(enabled=churnline.has_scores()) }}

{% set rules = ref('int_churnline__list_rules') %}
{% set offers = churnline.fetch_rows(
    'select offer_index, count(capacity) > 0 as is_capped from ' ~ rules
    ~ ' where plan is not null group by offer_index order by offer_index'
) or [{'offer_index': 1}] %}
{% set capped_indexes = offers | selectattr('is_capped') | map(attribute='offer_index') | list %}

with options as (
    select * exclude (owner, owner_capacity) from {{ ref('int_churnline__plan_options') }}
),

plan_prices as (
    select * from {{ ref('int_churnline__plan_prices') }}
),

prices as (
    select plan, list(price order by offer_index) as prices from plan_prices
    group by plan
),

-- The gain of each offer, net of the shadow price of its spend. prices[1] is the shadow price of the budget.
eligibility_0 as (
    select
        plan,
        tie_break_hash,
        {% for row in offers %}
            max(if(offer_index = {{ row.offer_index }}, priority - prices[1] * unit_spend, null))
                as gain_{{ row.offer_index }},
            max(if(offer_index = {{ row.offer_index }}, prices[{{ row.offer_index + 1 }}], null))
                as price_{{ row.offer_index }},
            max(if(offer_index = {{ row.offer_index }}, capacity, null)) as capacity_{{ row.offer_index }},
        {% endfor %}
        any_value(is_contact) as is_contact
    from options
    inner join prices using (plan)
    group by plan, tie_break_hash
),

-- In offer_index order, restrict each capped offer to the customers with the largest gain over their next best
-- offer, up to its capacity.
{% for offer_index in capped_indexes %}
    eligibility_{{ loop.index }} as (
        select * replace (
            if(coalesce(count_if(is_contact) over (
                partition by plan
                order by
                    gain_{{ offer_index }} - greatest(
                        0
                        {% for other in offers if other.offer_index != offer_index %}
                            , gain_{{ other.offer_index }}  -- noqa: LT04
                            {{ '- price_' ~ other.offer_index if other.offer_index > offer_index }}
                        {% endfor %}
                    ) desc nulls last,
                    tie_break_hash asc
                rows unbounded preceding
            ) - is_contact::integer < capacity_{{ offer_index }}, true), gain_{{ offer_index }}, null)
                as gain_{{ offer_index }}
        )
        from eligibility_{{ loop.index0 }}
    ),
{% endfor %}

eligible_offers as (
    select options.* from options
    left join eligibility_{{ capped_indexes | length }} using (plan, tie_break_hash)
    where
        options.capacity is null
        or [{% for row in offers %}gain_{{ row.offer_index }}, {% endfor %}][options.offer_index] is not null
    qualify row_number() over (
        partition by plan, tie_break_hash, unit_spend order by priority desc, offer_index asc
    ) = 1
),

-- Upper convex hull of (unit_spend, priority) per customer, as in the greedy multiple-choice knapsack: keep an
-- offer if its lowest incoming slope exceeds both 0 and its highest outgoing slope.
hull_offers as (
    select
        offer.plan, offer.tie_break_hash, offer.offer_index, offer.is_contact,
        offer.priority, offer.saving, offer.unit_spend
    from eligible_offers as offer
    inner join eligible_offers as other using (plan, tie_break_hash)
    group by all
    having
        min(case
            when other.unit_spend = offer.unit_spend then offer.priority / offer.unit_spend
            when other.unit_spend < offer.unit_spend
                then (offer.priority - other.priority) / (offer.unit_spend - other.unit_spend)
        end)
        > greatest(0, max(if(
            other.unit_spend > offer.unit_spend,
            (other.priority - offer.priority) / (other.unit_spend - offer.unit_spend), 0
        )))
),

steps as (
    select
        *,
        row_number() over by_spend as step,
        unit_spend - lag(unit_spend, 1, 0) over by_spend as added_spend,
        saving - lag(saving, 1, 0) over by_spend as added_saving,
        (priority - lag(priority, 1, 0) over by_spend) / added_spend as slope
    from hull_offers
    window by_spend as (partition by plan, tie_break_hash order by unit_spend)
),

-- The running minimum keeps the slopes of a customer non-increasing despite floating-point error.
sorted as (
    select *, min(slope) over (partition by plan, tie_break_hash order by unit_spend) as saving_per_spend from steps
)

select
    plan,
    tie_break_hash,
    offer_index,
    step,
    is_contact,
    added_saving,
    saving_per_spend,
    -- Summed as integer millionths, so that the total is exact.
    sum(if(is_contact, ceil(added_spend * 1e6 - 1e-3)::bigint, 0)) over by_efficiency / 1e6 as spend,
    coalesce(spend + if(is_contact, 0, added_spend) <= budgets.plan_budget + 1e-9, true) as is_affordable
from sorted
inner join (select distinct plan, plan_budget from {{ rules }}) as budgets using (plan)
window by_efficiency as (
    partition by plan order by saving_per_spend desc, tie_break_hash asc, step asc rows unbounded preceding
)
