{{ config(enabled=churnline.has_contacts()) }}

{% set campaign_rows = ref('stg_churnline__campaigns' if churnline.has_campaigns() else 'stg_churnline__launches') %}

with contacts as (
    select * from {{ ref('stg_churnline__contacts') }}
    where campaign is not null and status != 'planned'
)

-- A call counts while the label window is open, even if it is made for a later campaign. A row that is repeated, as in
-- overlapping exports, is one attempt.
select
    campaign_rows.churnline_campaign as campaign,
    campaign_rows.customer_id,
    count(distinct contacts.contacted_at) as attempt_count,
    max(contacts.contacted_at)::date as last_attempt_on,
    (min(contacts.contacted_at) filter (where contacts.status = 'reached'))::date as reached_on
from {{ campaign_rows }} as campaign_rows
inner join contacts on campaign_rows.customer_id = contacts.customer_id
where
    (campaign_rows.churnline_campaign = contacts.campaign or campaign_rows.prediction_date < contacts.launched_on)
    and coalesce(contacts.contacted_at < campaign_rows.churnline_label_until, true)
group by all
