{{ config(materialized='view', enabled=churnline.has_model()) }}

select replace(kind, '_model', '') as name, archive, metadata
from {{ ref('int_churnline__fit') }}
where kind in ('live_model', 'test_model')
