{{ config(materialized='view', enabled=churnline.has_features()) }}

select
    customer_id,
    prediction_date,
    is_churned,
    split,
    unused_reason
from {{ ref('int_churnline__split_assignments') }}
