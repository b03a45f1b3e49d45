{{ config(materialized='view', enabled=churnline.prices_cutoffs()) }}

{% set policy_costs = ref('int_churnline__policy_costs') %}
{% set split_sizes = ref('int_churnline__split_sizes') %}

with costs as (
    {{ churnline.filter_score_sets('segment', policy_costs, split_sizes, name='segment') }}
)

select * exclude (is_limited, is_in_use) from costs
