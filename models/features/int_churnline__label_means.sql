{{ config(enabled=churnline.fits_model()) }}

{% set catalogue = ref('int_churnline__feature_catalogue') %}
{% set numeric_features = churnline.fetch_features(catalogue, "is_user_supplied and type = 'DOUBLE'") %}

with screening_sample as (
    select * from {{ ref('int_churnline__screening_sample') }}
),

feature_values as (
    select
        is_churned,
        split,
        {{ churnline.unpivot_features(numeric_features) }}
    from {{ ref('int_churnline__model_rows') }}
    where is_churned is not null
),

unit_range_features as (
    select feature from screening_sample
    group by feature
    having min(number) >= 0 and max(number) <= 1
),

-- The target encoding may have been computed over all rows, or with the test split excluded.
groups as (
    select
        feature_values.feature,
        scopes.has_test,
        feature_values.number,
        count(*) as group_rows,
        avg(feature_values.is_churned::integer) as churn_rate
    from feature_values
    inner join unit_range_features on feature_values.feature = unit_range_features.feature
    inner join (values (true), (false)) as scopes (has_test) on scopes.has_test or feature_values.split != 'test'
    where feature_values.number is not null
    group by all
),

-- A real probability differs from the churn rate of its group by sampling error. A target encoding differs only by
-- rounding.
matches as (
    select feature, avg(group_rows) as rows_per_value
    from groups
    group by feature, has_test
    having
        count(*) filter (where churn_rate > 0 and churn_rate < 1) >= 2
        and max(abs(churn_rate - number)) <= 0.005
        and sum(group_rows * (churn_rate - number) ** 2) <= 0.01 * sum(number * (1 - number))
)

select feature, min(rows_per_value) as rows_per_value from matches
group by feature
