{{ config(enabled=churnline.builds_cohorts()) }}

{% set billing = ref('int_churnline__billing') if churnline.has_input('subscriptions') %}
{% set date_setting = churnline.get_list_setting('prediction_dates') %}
{% set cadence = date_setting[0] if date_setting in [['monthly'], ['weekly']] %}

with input_history as (
    select * from {{ ref('int_churnline__history') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

history as (
    select
        complete_before as live_date,
        covers_from,
        {% if churnline.has_input('subscriptions') %}
            -- With a common billing day, past dates are comparable to the live date only on the same day of the month.
            -- extra_features has fixed dates, so it disables this alignment.
            if(has_billing_day and {{ not churnline.has_input('extra_features') }}, day(complete_before), 1)
                as day_of_month,
            max_break_days
        {% else %}
            1 as day_of_month,
            0 as max_break_days
        {% endif %}
    from input_history
    {% if churnline.has_input('subscriptions') %}
        cross join {{ billing }}
        where case
            when lacks_earlier_ends and not is_export_day and {{ cadence is defined and not churnline.is_score_only() }}
                then {{ churnline.build_error_expression(
                    'Input subscriptions: {:,} of {:,} ends are on one day, {}, and almost none are earlier. If that
                    is a migration or export date, the original end dates were lost. Restore them, set
                    complete_before to the export date, or list the prediction_dates to use.',
                    'peak_end_count', 'ends', 'peak_end_date'
                ) }}
            else true
        end
    {% endif %}
),

days as (
    select covers_from + day_offset::integer as prediction_date, day_of_month
    from (
        select
            covers_from,
            day_of_month,
            {{ churnline.unnest_range('(live_date - covers_from)::integer') }} as day_offset
        from history
    ) as day_offsets
),

explicit_dates as (
    select raw_date, try_cast(raw_date as date) as prediction_date, live_date
    from ({{ churnline.select_literal_rows([] if cadence else date_setting, 'raw_date') }}) as dates
    cross join history
),

dates as (
    select prediction_date from days
    where
        '{{ cadence }}' = 'monthly' and day(prediction_date) = least(day_of_month, day(last_day(prediction_date)))
        -- 2024-01-01 is an arbitrary Monday.
        or '{{ cadence }}' = 'weekly' and (prediction_date - date '2024-01-01')::integer % 7 = 0
    union
    select
        if(
            prediction_date::string = raw_date and prediction_date <= live_date,
            prediction_date,
            {{ churnline.build_error_expression(
                'Setting prediction_dates contains {}, but the data is complete only before {}.
                Use earlier dates, in the format 2026-03-31.', 'raw_date', 'live_date'
            ) }}
        ) as prediction_date
    from explicit_dates
    union
    select live_date as prediction_date from history
),

windows as (
    select
        if(count(*) over () <= 1000, dates.prediction_date, {{ churnline.build_error_expression(
            'The history since {} gives {:,} prediction dates, and the limit is 1,000. Correct any
            placeholder start date, or list the dates to use in prediction_dates.',
            'min(dates.prediction_date) over ()', 'count(*) over ()'
        ) }}) as prediction_date,
        dates.prediction_date - settings.observation_days as observed_from,
        dates.prediction_date + settings.gap_days + 1 as label_from,
        label_from + settings.label_days as label_until,
        -- A period that ends on the last day of the label window may still be renewed or resumed from a pause.
        label_until + history.max_break_days as closes_on,
        history.max_break_days,
        closes_on <= history.live_date as is_closed,
        history.live_date,
        dates.prediction_date = history.live_date as is_live
    from dates
    cross join history
    cross join settings
    -- With contraction_share, revenue loss is measured on past cohorts, so score_only keeps the past dates.
    where
        not settings.score_only or dates.prediction_date = history.live_date
        or {{ churnline.get_setting('contraction_share') is not none }}
)

select
    *,
    -- Each page is a bigint bitmap with one bit for each of 63 dates.
    floor((row_number() over (order by prediction_date) - 1) / 63)::integer as page,
    1::bigint << ((row_number() over (order by prediction_date) - 1) % 63)::integer as date_bit
from windows
