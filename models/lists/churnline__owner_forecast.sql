{{ config(materialized='view', enabled=churnline.has_scores()) }}

with live as (
    select * from {{ ref('int_churnline__live_customers') }}
),

forecast as (
    select * from {{ ref('churnline__forecast') }}
),

selected_contacts as (
    select * from {{ ref('int_churnline__selected_contacts') }}
),

rules as (
    select * from {{ ref('int_churnline__list_rules') }}
),

limits as (
    select scenario, max(max_flagged_per_owner) as default_capacity
    from (select unnest([scenario, plan]) as scenario, max_flagged_per_owner from rules where is_owner_limited) as lists
    group by scenario
),

owners as (
    select owner, count(*) as live_customers, max(given_capacity) as given_capacity from live
    group by owner
),

lists as (
    select
        scenario,
        owner,
        count(owner_capacity) filter (where arm = 'contact') as capacity_used,
        count(*) filter (where arm = 'contact') as contacts,
        count(*) filter (where arm = 'holdout') as holdouts,
        sum(unit_spend) filter (where arm = 'contact') as spend,
        sum(saving) filter (where arm = 'contact') as saving
    from selected_contacts
    group by scenario, owner
)

select
    forecast.scenario,
    owners.owner,
    owners.live_customers,
    case
        when limits.scenario is not null and owners.owner is not null
            then floor(coalesce(owners.given_capacity, limits.default_capacity))::bigint
    end as capacity,
    coalesce(lists.capacity_used, 0) as capacity_used,
    coalesce(lists.contacts, 0) as contacts,
    coalesce(lists.holdouts, 0) as holdouts,
    coalesce(lists.spend, 0) as spend,
    coalesce(lists.saving, 0) as expected_saving
from forecast
cross join owners
left join limits on forecast.scenario = limits.scenario
left join lists on forecast.scenario = lists.scenario and owners.owner is not distinct from lists.owner
order by forecast.scenario, owners.owner
