{{ config(materialized='view', enabled=churnline.has_features()) }}

{% set features = churnline.fetch_features(ref('int_churnline__feature_catalogue')) %}

select {{ (['customer_id', 'prediction_date'] + features | map(attribute='sql') | list) | join(', ') }}
from {{ ref('int_churnline__cohort_features') }}
