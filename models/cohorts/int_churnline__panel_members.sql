{{ config(enabled=churnline.get_input_mode() == 'panel') }}

with labelled_rows as (
    select * from {{ ref('stg_churnline__labelled_rows') }}
),

customers as (
    select * from {{ ref('int_churnline__customers') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

panel as (
    select
        customers.customer_key,
        panel.prediction_date,
        panel.is_churned,
        panel.split,
        panel.churnline_status as input_status,
        panel.churnline_has_ended as has_ended,
        panel.churnline_mrr as mrr,
        panel.churnline_lost_share as lost_share,
        panel.churnline_churn_known_on as churn_known_on,
        coalesce(panel.churnline_renewal_state, if(panel.churnline_has_ended, 'overdue', 'running')) as renewal_state,
        coalesce(panel.churnline_closes_on, panel.prediction_date + settings.gap_days + 1 + settings.label_days)
            as closes_on,
        coalesce(closes_on <= settings.complete_before, true) as is_closed,
        panel.prediction_date = max(panel.prediction_date) over () as is_latest
    from labelled_rows as panel
    inner join customers on panel.customer_id = customers.customer_id
    cross join settings
)

select
    customer_key,
    prediction_date,
    closes_on,
    has_ended,
    renewal_state,
    mrr,
    lost_share,
    churn_known_on,
    true as is_member,
    if(is_closed, is_churned, null) as is_churned,
    case
        when input_status != 'labelled' then input_status
        when split = 'unused' then 'set_aside'
        when split = 'live' or input_status is null and is_latest and (is_churned is null or not is_closed) then 'live'
        when is_churned is null or not is_closed then 'window_open'
        else coalesce(split, 'labelled')
    end as status
from panel
