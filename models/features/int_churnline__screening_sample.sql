{{ config(enabled=churnline.fits_model()) }}

{% set catalogue = ref('int_churnline__feature_catalogue') %}
{% set features = churnline.fetch_features(catalogue, 'is_user_supplied') %}

with model_rows as (
    select * from {{ ref('int_churnline__model_rows') }}
),

-- Test rows are excluded from screening, so that their labels cannot affect feature selection.
sampled as (
    select row_id
    from {{ ref('int_churnline__folds') }}
    where is_sampled and split in ('train', 'validation') and {{ features | length > 0 }}
    qualify
        row_number() over (
            partition by is_churned order by {{ churnline.get_shuffle_key('row_id', 'sample') }}
        ) <= {{ 10000 if features | length <= 200 else 1000 }}
)

select
    churnline_customer_key as customer_key,
    prediction_date,
    is_churned,
    churnline_group_hash % 5 as fold,
    {{ churnline.unpivot_features(features) }}
from model_rows
where churnline_row_id in (select row_id from sampled)
