{{ config(materialized='view', enabled=churnline.get_input_mode() == 'events') }}

-- depends_on: {{ ref('int_churnline__event_censoring_date') }}
with prediction_dates as (
    select * from {{ ref('int_churnline__prediction_dates') }}
),

coverage as (
    select * from {{ ref('int_churnline__event_coverage') }}
),

customers as (
    select * from {{ ref('int_churnline__active_dates') }}
),

dates as (
    select
        *,
        is_closed and covers_label as has_labels,
        case
            when not is_live and not is_closed then 'window_open'
            when not covers_features or not covers_label then 'not_covered'
            when is_live then 'live'
            else 'labelled'
        end as member_status
    from prediction_dates
    inner join coverage using (prediction_date, is_live)
)

select
    customers.customer_key,
    dates.prediction_date,
    dates.closes_on,
    (customers.member_bits & dates.date_bit) != 0 as is_member,
    case when is_member and dates.has_labels then (customers.retained_bits & dates.date_bit) = 0 end as is_churned,
    case when is_member then dates.member_status else 'already_left' end as status
from customers
inner join dates on customers.page = dates.page
where (customers.seen_bits & dates.date_bit) != 0
