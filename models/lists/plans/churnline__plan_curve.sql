{{ config(enabled=churnline.has_scores()) }}

with steps as (
    select * from {{ ref('int_churnline__plan_steps') }}
    where is_contact
),

rules as (
    select * from {{ ref('int_churnline__list_rules') }}
),

totals as (
    select plan, max(spend) as max_spend from steps
    group by plan
),

budget_bins as (
    select
        plan,
        is_affordable,
        max(spend) as budget,
        count(*) filter (where step = 1) as contacts,
        fsum(added_saving) as saving
    from steps
    inner join totals using (plan)
    group by plan, is_affordable, ceil(200 * spend / max_spend)
    union all
    select distinct plan, true as is_affordable, 0 as budget, 0 as contacts, 0 as saving
    from rules
    where plan is not null
)

select
    plan as scenario,
    budget,
    (sum(contacts) over by_budget)::bigint as contacts,
    sum(saving) over by_budget as expected_saving,
    coalesce(lead(saving) over by_budget / (lead(budget) over by_budget - budget), 0) as next_saving_per_spend,
    budget = max(budget) filter (where is_affordable) over (partition by plan) as is_chosen
from budget_bins
window by_budget as (partition by plan order by budget)
order by plan, budget
