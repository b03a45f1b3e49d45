{{ config(enabled=churnline.has_scores() and not churnline.is_score_only()) }}

{% set sample = ref('int_churnline__skew_sample') %}
{% set profiles = ref('int_churnline__feature_profiles') %}

{{ churnline.detect_skew(sample, profiles) }}
