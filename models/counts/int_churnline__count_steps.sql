{{ config(enabled=churnline.prices_cutoffs()) }}

{% set score_sets = ref('int_churnline__score_sets') %}
{% set split_sizes = ref('int_churnline__split_sizes') %}

{{ churnline.count_steps(score_sets, split_sizes, by='score_set, split') }}
