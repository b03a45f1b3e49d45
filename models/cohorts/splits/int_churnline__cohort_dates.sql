{{ config(enabled=churnline.has_dates()) }}

{% set billing = ref('int_churnline__billing') if churnline.has_input('subscriptions') %}
{% set episodes = ref('int_churnline__subscription_episodes') if billing %}
{% set panel_origin = ref('stg_churnline__panel_origin') if churnline.get_input_mode() == 'panel' %}

with members as (
    select * from {{ ref('int_churnline__members') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

peak as (
    {% if billing %}
        select if(is_export_day, null, peak_end_date) as peak_end_date from {{ billing }}
    {% else %}
        select null::date as peak_end_date
    {% endif %}
),

dates as (
    select
        prediction_date,
        closes_on,
        bool_or(status = 'live') as is_live,
        bool_or(status = 'train') as has_explicit_train,
        count(*) filter (where status = 'labelled') as labelled,
        count(*) filter (where status = 'labelled' and is_churned) as churners
    from members
    where is_member
    group by prediction_date, closes_on
),

-- Whether the first dates should have churn. They need not if contracts run longer, as annual ones do at first. A panel
-- that churnline built has been checked already.
maturity as (
    {% if episodes %}
        select
            coalesce(avg(if((ended_on - started_on)::integer < first_days, 1, 0)) >= 0.1, false)
                as expects_early_churn
        from {{ episodes }}
        cross join (
            select (min(closes_on) - min(first_start))::integer as first_days, max(prediction_date) as last_date
            from dates
            cross join (select min(started_on) as first_start from {{ episodes }}) as starts
        ) as span
        where ended_on < last_date
    {% elif panel_origin %}
        select count(origin ->> 'format') = 0 as expects_early_churn from {{ panel_origin }}
    {% else %}
        select true as expects_early_churn
    {% endif %}
),

rates as (
    select
        dates.*,
        peak.peak_end_date,
        dates.churners / nullif(dates.labelled, 0) as churn_rate,
        coalesce(peak.peak_end_date >= dates.prediction_date and peak.peak_end_date < dates.closes_on, false)
            as spans_peak
    from dates
    cross join peak
),

reference_rates as (
    select
        *,
        max_by(churn_rate, if(labelled > 0, prediction_date, null)) over () as latest_churn_rate,
        sum(if(spans_peak, 0, churners)) over () / nullif(sum(if(spans_peak, 0, labelled)) over (), 0)
            as usual_churn_rate,
        max(if(labelled > 0, prediction_date, null)) over () as last_labelled_date
    from rates
),

-- Survivorship bias leaves a run of first dates with almost no churn. A migration that overwrote end dates leaves
-- such dates before the day that it wrote, which a real mass expiry does not.
deficits as (
    select
        *,
        churn_rate < latest_churn_rate / 5 and labelled * latest_churn_rate >= 8 as is_low,
        min(if(churn_rate >= latest_churn_rate / 5, prediction_date, null)) over () as first_normal_date,
        min(if(
            closes_on <= peak_end_date and churn_rate < usual_churn_rate / 3 and labelled * usual_churn_rate >= 8,
            prediction_date, null
        )) over () as first_migrated_date
    from reference_rates
),

-- A date whose label window overlaps that of such a date lacks some of its churners too.
flagged as (
    select
        deficits.*,
        coalesce(
            prediction_date > first_migrated_date - settings.label_days and prediction_date <= peak_end_date, false
        ) as has_migrated_ends,
        maturity.expects_early_churn and first_migrated_date is null and coalesce(
            prediction_date
            < max(if(is_low and prediction_date < first_normal_date, prediction_date, null)) over ()
            + settings.label_days,
            false
        ) as lacks_churners
    from deficits
    cross join maturity
    cross join settings
)

select
    prediction_date,
    closes_on,
    is_live,
    has_explicit_train,
    labelled,
    churners,
    latest_churn_rate,
    has_migrated_ends,
    lacks_churners,
    -- With fewer than 50 churners left for training, the bias is smaller than the error of such a fit.
    has_migrated_ends
    or lacks_churners and sum(if(lacks_churners or closes_on > last_labelled_date, 0, churners)) over () >= 50
        as is_excluded
from flagged
