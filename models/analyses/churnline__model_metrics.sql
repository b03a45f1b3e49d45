{{ config(materialized='view', enabled=churnline.prices_cutoffs()) }}

select
    metrics.split,
    splits.is_reporting_split,
    metrics.* exclude (score_set, split)
from {{ ref('int_churnline__ranking_metrics') }} as metrics
inner join {{ ref('int_churnline__split_sizes') }} as splits using (score_set, split)
where score_set = 'main'
