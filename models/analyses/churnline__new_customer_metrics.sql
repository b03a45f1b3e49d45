{{ config(enabled=churnline.has_dates() and churnline.fits_model()) }}

with customers as (
    select * from {{ ref('int_churnline__customers') }}
),

folds as (
    select * from {{ ref('int_churnline__folds') }}
),

scores as (
    select * from {{ ref('int_churnline__scores') }}
),

training_customers as (
    select customer_id from customers
    where customer_key in (select customer_key from folds where trains_test_model)
),

test as (
    select
        scores.score,
        scores.is_churned,
        training_customers.customer_id is null as is_new_to_model
    from scores
    left join training_customers on scores.customer_id = training_customers.customer_id
    {{ churnline.repeat_by_weight('scores') }}
    where scores.split = 'test'
),

counts as (
    {{ churnline.count_confusions('test', by='is_new_to_model') }}
)

{{ churnline.compute_ranking_metrics('counts', by='is_new_to_model') }}
