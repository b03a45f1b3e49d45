{{ config(enabled=churnline.has_contacts()) }}

{% set campaign_rows = ref('stg_churnline__campaigns' if churnline.has_campaigns() else 'stg_churnline__launches') %}

with attempts as (
    select * from {{ ref('int_churnline__attempts') }}
),

log_end as (
    select max(last_attempt_on) as last_call_on from attempts
),

contacts as (
    select
        campaign_rows.churnline_campaign as campaign,
        campaign_rows.churnline_scenario as scenario,
        attempts.attempt_count,
        attempts.reached_on,
        coalesce(campaign_rows.churnline_contact_deadline, campaign_rows.churnline_label_until - 1)
        < log_end.last_call_on as is_expired
    from {{ campaign_rows }} as campaign_rows
    cross join log_end
    left join attempts
        on campaign_rows.churnline_campaign = attempts.campaign and campaign_rows.customer_id = attempts.customer_id
    where not campaign_rows.churnline_is_control and campaign_rows.churnline_scenario is not null
),

-- The customers whom a team has not yet called say nothing of its reach, so a campaign counts once few of them remain.
campaigns as (
    select
        scenario,
        count(*) as customers,
        count(attempt_count) as attempted,
        count(reached_on) as reached,
        avg(if(reached_on is not null or attempt_count >= {{ churnline.get_max_attempts() }} or is_expired, 1, 0))
        >= 0.9 as is_finished
    from contacts
    group by campaign, scenario
    having attempted >= 0.1 * customers and avg(if(attempt_count is not null or is_expired, 1, 0)) >= 0.9
    qualify is_finished or not bool_or(is_finished) over (partition by scenario)
)

select
    scenario,
    sum(attempted) / sum(customers) as attempt_rate,
    sum(reached) / sum(customers) as reach_rate
from campaigns
group by scenario
having sum(customers) >= 20
