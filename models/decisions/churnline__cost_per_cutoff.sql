{{ config(materialized='view', enabled=churnline.prices_cutoffs()) }}

select
    scenarios.scenario,
    counts.*,
    {{ churnline.select_cost_columns('counts', 'scenarios') }}
from {{ ref('churnline__confusion_counts') }} as counts
cross join {{ ref('churnline__scenarios') }} as scenarios
