{{ config(materialized='view', enabled=churnline.may_estimate_values()) }}

select scenario, customer_id, monthly_revenue, expected_months, customer_value
from {{ ref('int_churnline__value_estimates') }}
where is_live
