{{ config(enabled=churnline.has_campaigns()) }}

{% set attempts = ref('int_churnline__attempts') if churnline.has_contacts() %}

with campaigns as (
    select * from {{ ref('churnline__campaigns') }}
),

campaign_rows as (
    select * from {{ ref('stg_churnline__campaigns') }}
),

outcomes as (
    select * from {{ ref('int_churnline__campaign_outcomes') }}
),

attempts as (
    {% if attempts %}
        select * from {{ attempts }}
    {% else %}
        select null::varchar as campaign, null::varchar as customer_id, null::date as reached_on
    {% endif %}
),

arms as (
    select
        campaigns.campaign,
        campaign_rows.churnline_arm as arm,
        campaigns.status = 'open' as is_interim,
        bool_or(campaign_rows.churnline_is_control) as is_control,
        count(*) as customers,
        count(*) filter (where outcomes.is_churned_so_far) as churned,
        count(*) filter (where not outcomes.is_churned_so_far) as stayed,
        count(attempts.customer_id) as attempt_count,
        count(attempts.reached_on) as reach_count
    from campaign_rows
    inner join campaigns on campaign_rows.churnline_campaign = campaigns.campaign
    inner join outcomes on campaign_rows.churnline_row_id = outcomes.row_id
    left join attempts on campaigns.campaign = attempts.campaign and campaign_rows.customer_id = attempts.customer_id
    where not campaign_rows.churnline_is_repeat
    group by all
)

select
    * exclude (attempt_count, reach_count),
    churned / customers as churned_share,
    if(sum(attempt_count) over (partition by campaign) > 0, attempt_count, null) as attempted,
    if(attempted is null, null, reach_count) as reached
from arms
order by campaign, arm
