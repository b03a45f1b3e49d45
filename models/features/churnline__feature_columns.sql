{{ config(enabled=churnline.fits_model()) }}

{% set catalogue = ref('int_churnline__feature_catalogue') %}
{% set model_rows = ref('int_churnline__model_rows') %}
{% set event_coverage = ref('int_churnline__event_coverage')
    if churnline.has_input('events') and churnline.has_input('subscriptions') %}
{% set panel_origin = ref('stg_churnline__panel_origin') if churnline.get_input_mode() == 'panel' %}
{% set algorithms = churnline.get_setting('algorithm') | string %}
{% set may_extrapolate = 'logistic' in algorithms or 'custom' in algorithms %}
{% set features = churnline.fetch_features(catalogue) %}

with screening_sample as (
    select * from {{ ref('int_churnline__screening_sample') }}
),

folds as (
    select * from {{ ref('int_churnline__folds') }}
),

stopped as (
    select * from {{ ref('int_churnline__stopped_features') }}
),

aucs as (
    select * from {{ ref('int_churnline__univariate_aucs') }}
),

churner_values as (
    select * from {{ ref('int_churnline__churner_only_values') }}
),

means as (
    select * from {{ ref('int_churnline__label_means') }}
),

skew as (
    select * from {{ ref('int_churnline__training_skew') }}
),

features as (
    select
        feature,
        input,
        case type
            when 'VARCHAR' then 'text'
            when 'BOOLEAN' then 'boolean'
            when 'TIMESTAMP' then 'date'
            else 'number'
        end as kind,
        is_kept,
        grows_with_date,
        description
    from {{ catalogue }}
    where not is_excluded
),

event_amounts as (
    select count(*) > 0 as is_skewed from skew
    where
        skew_type is not null
        and feature in (select feature from {{ catalogue }} where is_event_amount and not is_kept)
),

-- Whether the event log ends before the live date while subscriptions continue.
event_coverage as (
    {% if churnline.has_input('events') and churnline.has_input('subscriptions') %}
        select bool_or(is_live and not covers_features) as misses_live_date
        from {{ event_coverage }}
    {% elif churnline.get_input_mode() == 'panel' %}
        select (origin ->> 'events_miss_live_date')::boolean as misses_live_date
        from {{ panel_origin }}
    {% else %}
        select false as misses_live_date
    {% endif %}
),

profiles as (
    select
        feature,
        count(coalesce(text, number::varchar)) / count(*) as filled_share,
        count(distinct customer_key) filter (where text is not null or number is not null) as customers,
        count(distinct text) + count(distinct number) as distinct_values,
        bool_and(number = floor(number)) as is_integer,
        max(number) - min(number) as value_range
    from screening_sample
    group by feature
),

live as (
    select
        feature,
        (count(number) + count(text)) / count(*) as filled_share
    from (
        select {{ churnline.unpivot_features(churnline.fetch_features(catalogue, 'is_user_supplied')) }}
        from {{ model_rows }}
        where split = 'live'
    )
    group by feature
    -- With fewer than 20 live rows, a feature can be entirely null by coincidence.
    having count(*) >= 20
),

-- Where billing overwrites prices, past dates have a revenue only since the first snapshot.
revenue as (
    select count(*) > 0 as is_overwritten from profiles
    inner join live using (feature)
    where feature = 'mrr' and profiles.filled_share < 0.5 * live.filled_share
),

-- Explicit prediction_dates may all fall on a different day of the billing cycle than the live date.
billing_phase as (
    {% if features | selectattr('name', '==', 'days_since_period_start')
        | selectattr('input', '==', 'subscriptions') | list %}
        select avg((past.days is null)::integer) > 0.5 as is_unseen
        from {{ model_rows }} as live
        left join (
            select distinct days_since_period_start as days from {{ model_rows }}
            where churnline_trains_test_model
        ) as past on live.days_since_period_start = past.days
        where live.split = 'live'
        having
            median(live.days_since_period_start) <= 31 and count(distinct live.days_since_period_start) < count(*) / 10
    {% else %}
        select false as is_unseen
    {% endif %}
),

-- These features are null until the event log is long enough. A fit would overfit the first few non-null rows.
sparse_features as (
    select null::varchar as feature
    {% for feature in churnline.fetch_features(catalogue, 'needs_long_log') %}
        union all
        select {{ churnline.quote_literal(feature.name) }} as feature from {{ model_rows }}
        where churnline_trains_test_model
        having count({{ feature.sql }}) < least(300, count(*) / 5)
    {% endfor %}
),

screened as (
    select
        features.*,
        aucs.solo_auc,
        case
            when features.is_kept then null
            when
                features.input = 'subscriptions' and features.feature like 'mrr%'
                and (select is_overwritten from revenue)
                then 'overwritten'
            when features.grows_with_date and {{ may_extrapolate }} then 'grows_with_date'
            when profiles.distinct_values = 0 or profiles.distinct_values = 1 and profiles.filled_share = 1
                then 'never_varies'
            when aucs.solo_auc >= 0.99 then 'gives_label_away'
            when churner_values.verdict in ('only_leavers_have', 'recorded_late') then churner_values.verdict
            when means.rows_per_value < 100 then 'holds_group_mean_label'
            when
                profiles.customers >= 20 and features.kind = 'text'
                and profiles.distinct_values >= 0.95 * profiles.customers
                then 'looks_like_id'
            -- A unique integer per customer could be a count, so also require an id-like name or a dense range.
            when
                profiles.customers >= 20 and features.kind = 'number' and profiles.is_integer
                and profiles.distinct_values = profiles.customers
                and (
                    regexp_matches(features.feature, '(?i)(id|key|num|number|no|code|index)$')
                    or profiles.value_range <= (select max(row_id) from folds)
                )
                then 'looks_like_id'
            when live.filled_share = 0 and profiles.filled_share >= 0.3 then 'missing_when_live'
            when features.input = 'events' and (select misses_live_date from event_coverage) then 'missing_when_live'
            when features.feature = 'days_since_period_start' and (select is_unseen from billing_phase)
                then 'unlike_when_live'
            when features.feature in (select sparse_features.feature from sparse_features) then 'unlike_when_live'
            when features.feature in (select stopped.feature from stopped)
                then 'feed_stopped'
            when features.feature in (select skew.feature from skew where skew.skew_type is not null)
                then 'skewed_when_live'
            when features.input = 'events' and features.feature like 'amount%' and (select is_skewed from event_amounts)
                then 'skewed_when_live'
        end as left_out_reason
    from features
    left join profiles using (feature)
    left join live using (feature)
    left join aucs using (feature)
    left join churner_values using (feature)
    left join means using (feature)
),

-- If churn overwrote the revenue column, every mrr feature leaks the label.
leaks as (
    select min(left_out_reason) as left_out_reason from screened
    where
        input = 'subscriptions' and feature like 'mrr%'
        and left_out_reason in ('gives_label_away', 'only_leavers_have')
)

select
    feature,
    input,
    kind,
    solo_auc,
    coalesce(screened.left_out_reason, leaks.left_out_reason) is null as is_used,
    coalesce(screened.left_out_reason, leaks.left_out_reason) as left_out_reason,
    description
from screened
left join leaks on screened.input = 'subscriptions' and screened.feature like 'mrr%' and not screened.is_kept
order by feature
