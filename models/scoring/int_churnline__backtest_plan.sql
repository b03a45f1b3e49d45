{{ config(materialized='view', enabled=churnline.fits_model() and churnline.is_analysis_enabled('backtest')) }}

with settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

labelled as (
    select * from {{ ref('int_churnline__folds') }}
    where
        {{ churnline.has_dates() }}
        and is_sampled and is_churned is not null
        and coalesce(unused_reason in ('purged', 'too_old', 'kept_apart'), true)
),

dates as (
    select prediction_date, closes_on, count(*) as customers, count(*) filter (where is_churned) as churners
    from labelled
    group by all
),

training_dates as (
    select test_dates.prediction_date as tested_on, earlier.*
    from dates as test_dates
    inner join dates as earlier on test_dates.prediction_date >= earlier.closes_on
    cross join settings
    qualify coalesce(
        max(earlier.prediction_date) over (partition by tested_on) - earlier.prediction_date
        < settings.train_window_days, true
    )
),

training_ranges as (
    select
        tested_on,
        min(prediction_date) as trained_from,
        max(prediction_date) as trained_until,
        least(sum(churners), sum(customers - churners)) as minority_class_rows
    from training_dates
    group by tested_on
    having minority_class_rows >= 50
    order by tested_on desc
    limit 24
),

runs as (
    select *, min(tested_on) over () as first_tested_on from training_ranges
)

select
    'backtest' as kind,
    runs.tested_on::varchar as name,
    labelled.row_id,
    (labelled.group_hash % 3)::bigint as fold,
    case
        when labelled.prediction_date >= runs.tested_on then 'test'
        -- From 600 minority-class rows, one validation fold estimates the cutoff precisely enough to compare dates.
        when runs.minority_class_rows >= 600 and labelled.group_hash % 3 > 0 then 'train'
        else 'validation'
    end as split
from runs
inner join labelled
    on
        labelled.prediction_date between runs.trained_from and runs.trained_until
        or runs.tested_on = labelled.prediction_date
        -- The first model also scores every later date, to measure the cost of never refitting.
        or runs.tested_on < labelled.prediction_date and runs.tested_on = runs.first_tested_on
