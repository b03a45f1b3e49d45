{{ config(materialized='view', enabled=churnline.prices_cutoffs()) }}

select distinct
    split,
    is_reporting_split,
    cutoff,
    flagged_share,
    fp / nullif(fp + tn, 0) as false_positive_rate,
    recall,
    precision
from {{ ref('churnline__cost_curve') }}
