{{ config(materialized='view', enabled=churnline.prices_cutoffs()) }}

select * exclude (score_set) from {{ ref('int_churnline__cutoff_ranges') }}
where score_set = 'main'
