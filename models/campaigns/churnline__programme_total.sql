{{ config(enabled=churnline.has_campaigns()) }}

with strata as (
    select * from {{ ref('int_churnline__campaign_strata') }}
    where risk_band = 0 and net_per_contact is not null
),

campaigns as (
    select * from {{ ref('churnline__campaigns') }}
),

campaign_rows as (
    select * from {{ ref('stg_churnline__campaigns') }}
),

-- Arms that are compared with one control share its error, which therefore adds linearly.
controls as (
    select
        campaign,
        sum(treated) as contacts,
        fsum(spend) as spend,
        fsum(treated * net_per_contact) as net,
        fsum(treated ** 2 * (net_variance - control_net_variance)) + fsum(treated * sqrt(control_net_variance)) ** 2
            as variance
    from strata
    group by campaign, stratum, controls, control_rate
),

open_campaigns as (
    select
        count(distinct churnline_campaign) as open_campaigns,
        coalesce(fsum(churnline_contact_cost) filter (where not churnline_is_control), 0) as open_spend
    from campaign_rows
    where churnline_campaign in (select campaigns.campaign from campaigns where campaigns.status = 'open')
)

select
    count(distinct controls.campaign) as campaigns,
    coalesce(sum(controls.contacts), 0)::bigint as contacts,
    coalesce(fsum(controls.spend), 0) as spend,
    fsum(controls.net) as net_saving,
    net_saving - {{ churnline.get_z_95() }} * sqrt(fsum(controls.variance)) as net_saving_low,
    net_saving + {{ churnline.get_z_95() }} * sqrt(fsum(controls.variance)) as net_saving_high,
    max(open_campaigns.open_campaigns) as open_campaigns,
    max(open_campaigns.open_spend) as open_spend
from open_campaigns
left join controls on true
