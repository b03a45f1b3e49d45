{{ config(enabled=churnline.has_model()) }}

select * exclude (customer_id, churnline_is_needed) from {{ ref('int_churnline__cohort_features') }}
where churnline_is_needed >= true
