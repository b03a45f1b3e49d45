{{ config(materialized='view', enabled=churnline.fits_model()) }}

{% set split_sizes = ref('int_churnline__split_sizes') %}

with policy_costs as (
    select * from {{ ref('int_churnline__policy_costs') }}
),

ranking_metrics as (
    select score_set, split, roc_auc from {{ ref('int_churnline__ranking_metrics') }}
),

costs as (
    select * from policy_costs
    inner join ranking_metrics using (score_set, split)
    where split = 'test'
),

repeats as (
    {{ churnline.filter_score_sets('split', 'costs', split_sizes, name='repeat') }}
)

select scenario, policy, repeat::integer as repeat, cutoff, flagged_share, cost_per_customer, roc_auc
from repeats
order by all
