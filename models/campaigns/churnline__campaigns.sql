{{ config(enabled=churnline.has_campaigns()) }}

with campaign_rows as (
    select * from {{ ref('stg_churnline__campaigns') }}
),

campaign_outcomes as (
    select * from {{ ref('int_churnline__campaign_outcomes') }}
),

campaigns as (
    select
        churnline_campaign as campaign,
        coalesce(
            if(count(distinct churnline_scenario) > 1, min(churnline_list_scenario), null), min(churnline_scenario)
        ) as scenario,
        min(prediction_date) as launched_on,
        max(churnline_label_until) as label_until,
        count(*) filter (where not churnline_is_repeat) as customers,
        count(*) filter (where not churnline_is_repeat and churnline_is_control) as control_customers,
        count(campaign_outcomes.is_churned) filter (where not churnline_is_repeat) as outcomes,
        max(churnline_holdout_share) as holdout_share,
        count(distinct churnline_arm) as arms,
        count(*) - customers as repeat_contacts,
        count(*) filter (where campaign_outcomes.is_final and not churnline_is_repeat) as final_outcomes
    from campaign_rows
    inner join campaign_outcomes on campaign_rows.churnline_row_id = campaign_outcomes.row_id
    group by churnline_campaign
)

select
    * exclude (final_outcomes),
    case
        -- The earliest outcomes are a biased sample, so 95% must be known.
        when final_outcomes < 0.95 * customers then 'open'
        when control_customers in (0, customers) then 'one_arm'
        else 'measured'
    end as status
from campaigns
order by launched_on, campaign
