{{ config(materialized='view', enabled=churnline.fits_survival()) }}

{% set is_test = 'churnline_group_hash % 5 = 0' if churnline.has_dates() else "features.split = 'test'" %}

with folds as (
    select * from {{ ref('int_churnline__folds') }}
),

customers as (
    select * from {{ ref('int_churnline__customers') }}
),

lifetimes as (
    select * from {{ ref('int_churnline__lifetimes') }}
),

features as (
    select * from {{ ref('int_churnline__model_inputs') }}
),

-- With dates, the time origin is prediction_date, when the features were known. Without dates, it is the start of
-- the customer lifetime, so a live customer has already survived elapsed_days.
durations as (
    select
        folds.row_id,
        lifetimes.has_churned,
        lifetimes.days - coalesce(folds.prediction_date - lifetimes.started_on, 0) as remaining_days,
        case when folds.prediction_date is null then lifetimes.days end as elapsed_days
    from folds
    inner join customers on folds.customer_key = customers.customer_key
    inner join lifetimes on customers.customer_id = lifetimes.customer_id
    where
        folds.is_sampled and coalesce(folds.unused_reason not in ('not_covered', 'set_aside', 'contacted'), true)
        and (folds.prediction_date is null or lifetimes.started_on < folds.prediction_date and remaining_days > 0)
)

select
    features.* replace (
        durations.has_churned as is_churned,
        case
            when features.split = 'live' then 'live'
            when {{ is_test }} then 'test'
            else 'train'
        end as split
    ),
    durations.remaining_days::double as churnline_days,
    durations.elapsed_days::double as churnline_days_so_far
from features
left join durations on features.churnline_row_id = durations.row_id
where durations.row_id is not null or features.split = 'live'
