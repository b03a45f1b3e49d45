{{ config(enabled=churnline.has_input('events')) }}

{% set dates = ref('int_churnline__prediction_dates') %}

with outages as (
    select * from {{ ref('int_churnline__outages') }}
),

history as (
    select * from {{ ref('int_churnline__history') }}
),

overlaps_by_date as (
    select
        dates.*,
        outages.is_ongoing,
        outages.outage_from <= dates.prediction_date - 3
        and outages.outage_until >= dates.prediction_date as is_outage_at_date,
        greatest(0, (
            least(outages.outage_until, dates.prediction_date) - greatest(outages.outage_from, dates.observed_from)
        )::integer) as feature_outage_days,
        greatest(0, (
            least(outages.outage_until, dates.label_until) - greatest(outages.outage_from, dates.label_from)
        )::integer) as label_outage_days
    from {{ dates }} as dates
    inner join outages on outages.is_whole_feed
),

-- A short outage, such as a holiday closure, invalidates a window only if outages cover more than 20% of it.
invalid_windows as (
    select
        prediction_date,
        bool_or(is_outage_at_date)
        or 5 * sum(feature_outage_days) > (prediction_date - observed_from)::integer as has_invalid_features,
        bool_or(is_ongoing and label_outage_days > 0)
        or 5 * sum(label_outage_days) > (label_until - label_from)::integer as has_invalid_label
    from overlaps_by_date
    group by prediction_date, observed_from, label_from, label_until
)

select
    dates.prediction_date,
    dates.is_live,
    dates.prediction_date >= history.events_cover_from
    and invalid_windows.has_invalid_features is not true as covers_features,
    invalid_windows.has_invalid_label is not true as covers_label
from {{ dates }} as dates
cross join history
left join invalid_windows on dates.prediction_date = invalid_windows.prediction_date
