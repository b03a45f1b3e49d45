{{ config(materialized='view', enabled=churnline.prices_cutoffs()) }}

select name as segment, * exclude (score_set, kind, name, new_tp, new_fp, churners, non_churners)
from {{ ref('int_churnline__counts') }}
where kind = 'segment'
