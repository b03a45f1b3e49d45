{{ config(enabled=var('use_case', 'quarterly') == 'monthly') }}

select 'monthly' as horizon, * from {{ ref('churnline', 'churnline__forecast') }}
union all
select 'quarterly' as horizon, * from {{ source('churn_quarterly', 'churnline__forecast') }}
