{{ config(enabled=churnline.has_dates()) }}

{% set snapshot_dates = ref('int_churnline__snapshot_dates') if churnline.has_input('attributes') %}

with cohort_dates as (
    select * from {{ ref('int_churnline__cohort_dates') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

dates as (
    select
        *,
        labelled > 0 as has_labels,
        not is_excluded
        {% if churnline.has_input('attributes') %}
            and prediction_date not in (select prediction_date from {{ snapshot_dates }})
        {% endif %} as is_covered
    from cohort_dates
),

with_test_date as (
    select *, max(prediction_date) filter (where has_labels and is_covered) over () as test_date from dates
),

with_training_end as (
    select
        *,
        max(prediction_date) filter (where has_explicit_train or has_labels and closes_on <= test_date) over ()
            as trained_until
    from with_test_date
)

select
    prediction_date,
    row_number() over (order by prediction_date) - 1 as date_index,
    is_covered,
    prediction_date = test_date as is_test_date,
    is_live or is_test_date is true as is_fully_scored,
    closes_on <= test_date as is_closed_by_test_date,
    prediction_date <= trained_until - settings.train_window_days as is_too_old,
    coalesce(prediction_date > test_date - settings.train_window_days, true) as is_in_live_window
from with_training_end
cross join settings
