{{ config(materialized='view', enabled=churnline.has_model()) }}

{% set contacts = ref('int_churnline__selected_contacts') %}

with live as (
    select * from {{ ref('int_churnline__live_customers') }}
),

customers as (
    select * from {{ ref('int_churnline__customers') }}
),

features as (
    select * from {{ ref('int_churnline__model_rows') }}
),

-- A sample of live customers provides the reference values. It is empty if no customer is listed.
sampled as (
    select customer_id, list_date, tie_break_hash from live
    where exists (select 1 from {{ contacts }})
    order by tie_break_hash
    limit 3000
),

selected as (
    select distinct customer_id, list_date, tie_break_hash, true as is_listed
    from {{ contacts }}
    union all
    select customer_id, list_date, tie_break_hash, false as is_listed from sampled
)

select
    features.* replace (selected.tie_break_hash as churnline_row_id),
    selected.customer_id,
    selected.is_listed as churnline_is_listed
from selected
inner join customers on selected.customer_id = customers.customer_id
inner join features
    on
        customers.customer_key = features.churnline_customer_key
        and selected.list_date = coalesce(features.prediction_date, selected.list_date)
where features.split = 'live'
