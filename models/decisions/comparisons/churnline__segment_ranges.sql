{{ config(materialized='view', enabled=churnline.prices_cutoffs()) }}

{% set split_sizes = ref('int_churnline__split_sizes') %}

with cutoff_ranges as (
    select * from {{ ref('int_churnline__cutoff_ranges') }}
    where score_set in (select score_set from {{ split_sizes }} where has_enough_labels)
)

{{ churnline.filter_score_sets('segment', 'cutoff_ranges', split_sizes, name='segment') }}
