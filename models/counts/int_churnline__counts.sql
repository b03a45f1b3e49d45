{{ config(materialized='view', enabled=churnline.prices_cutoffs()) }}

with count_steps as (
    select * from {{ ref('int_churnline__count_steps') }}
),

split_sizes as (
    select * from {{ ref('int_churnline__split_sizes') }}
),

counts as (
    select * from count_steps
    inner join split_sizes using (partition_id)
)

select
    score_set,
    kind,
    name,
    split,
    is_reporting_split,
    cutoff,
    {{ churnline.select_count_columns('counts') }},
    new_tp,
    new_fp,
    churners,
    non_churners
from counts
