{{ config(enabled=churnline.may_estimate_values()) }}

{% set episodes = ref('int_churnline__subscription_episodes') if churnline.has_input('subscriptions') %}
{% set steps = ref('int_churnline__revenue_steps') if churnline.has_mrr() %}
{% set activity = ref('int_churnline__activity') if not churnline.has_mrr() %}
{% set ids = ref('int_churnline__customers') %}
{% set event_span = ref('int_churnline__event_span') if not churnline.has_mrr() %}
{% set skew = ref('int_churnline__skew') if not churnline.has_mrr() %}
{% set feature_columns = ref('churnline__feature_columns') if churnline.has_mrr() and churnline.fits_model() %}
{% set days_per_month = churnline.get_days_per_month() %}

with history as (
    select * from {{ ref('int_churnline__history') }}
),

costs as (
    select * from {{ ref('stg_churnline__costs') }}
),

evaluated as (
    select customers.customer_id, folds.prediction_date
    from {{ ref('int_churnline__folds') }} as folds
    inner join {{ ids }} as customers on folds.customer_key = customers.customer_key
    where
        folds.split in ('validation', 'test')
        {% if feature_columns %}
            -- If billing or churn overwrote the revenue, its past values are unknown.
            and not exists (
                select 1 from {{ feature_columns }}
                where feature = 'mrr' and left_out_reason in ('overwritten', 'gives_label_away', 'only_leavers_have')
            )
        {% endif %}
),

-- The live date, and four earlier quarterly dates on which the estimate is backtested. The dates of the historical
-- evaluation have a null months_ago.
quarters as (
    select unnest(range(0, 13, 3)) as months_ago
),

all_dates as (
    select history.complete_before - round(months_ago * {{ days_per_month }})::integer as prediction_date, months_ago
    from history
    cross join quarters
    where prediction_date >= history.covers_from
    union all
    select distinct prediction_date, null as months_ago from evaluated
),

dates as (
    select all_dates.*, history.complete_before
    from all_dates
    cross join history
    where case
        when not exists (select 1 from costs where margin is not null) then false
        {% if skew and not churnline.is_listed('amount_latest', 'keep_columns') %}
            when exists (select 1 from {{ skew }} where feature = 'amount_latest' and skew_type is not null)
                then {{ churnline.build_error_expression(
                    'Input events: the recent amounts differ in scale from earlier ones, so a margin would give wrong
                    customer values. Correct the amounts. If the change is real, list amount_latest in keep_columns.'
                ) }}
        {% endif %}
        else true
    end
),

current_customers as (
    {% if churnline.has_input('subscriptions') %}
        select
            dates.*,
            episodes.customer_id,
            dates.prediction_date - episodes.started_on as tenure_days,
            if(episodes.estimated_end_on < episodes.ended_on, episodes.estimated_end_on, complete_before) as paid_until
        from {{ episodes }} as episodes
        inner join dates
            on
                episodes.started_on < dates.prediction_date and episodes.next_started_on >= dates.prediction_date
                and episodes.estimated_end_on
                >= dates.prediction_date - {{ churnline.get_setting('grace_days') | int }}
        where episodes.end_kind != 'pause' or episodes.ended_on >= dates.prediction_date
    {% else %}
        select dates.*, ids.customer_id, dates.prediction_date - min(activity.event_on) as tenure_days
        from {{ activity }} as activity
        inner join {{ ids }} as ids on activity.customer_key = ids.customer_key
        inner join dates on activity.event_on < dates.prediction_date and activity.is_activity
        group by dates.prediction_date, dates.complete_before, dates.months_ago, ids.customer_id
        having max(activity.event_on) >= dates.prediction_date - {{ churnline.get_setting('label_days') | int }}
    {% endif %}
),

customers as (
    select * from current_customers
    where months_ago is not null
    union all
    select * from current_customers
    semi join evaluated using (customer_id, prediction_date)
    where months_ago is null
),

payments as (
    {% if churnline.has_mrr() %}
        select
            customers.customer_id,
            customers.prediction_date,
            customers.months_ago,
            max(steps.settled_units) filter (where from_on < prediction_date and replaced_on >= prediction_date)
                as monthly_units,
            sum(steps.units * greatest(least(until_on, paid_until) - greatest(from_on, prediction_date), 0))
            / {{ days_per_month }} as paid_units
        from customers
        inner join {{ steps }} as steps on customers.customer_id = steps.customer_id
        group by all
    {% else %}
        -- One month is added to the denominator, so that a recent first order is not extrapolated as a daily one.
        select
            customers.customer_id,
            customers.prediction_date,
            customers.months_ago,
            sum(activity.amount_units) filter (where event_on < prediction_date) / any_value(1 + least(
                tenure_days, 365, prediction_date - (select first_event_on from {{ event_span }})
            ) / {{ days_per_month }}) as monthly_units,
            sum(activity.amount_units) filter (where event_on >= prediction_date) as paid_units
        from customers
        inner join {{ ids }} as ids on customers.customer_id = ids.customer_id
        inner join {{ activity }} as activity
            on
                ids.customer_key = activity.customer_key
                and event_on >= prediction_date - 365
                and event_on < if(months_ago is null, prediction_date, complete_before)
        group by all
    {% endif %}
)

select
    customers.customer_id,
    customers.prediction_date,
    customers.months_ago,
    least(customers.tenure_days / {{ days_per_month }}, 500)::bigint as tenure_month,
    -- A null MRR is unknown, whereas no event amounts means zero revenue.
    if(payments.monthly_units is null and {{ churnline.has_mrr() }}, null, greatest(payments.monthly_units, 0)) / 10000
        as monthly_revenue,
    coalesce(payments.paid_units, 0) / 10000 as paid_since
from customers
left join payments
    on
        customers.customer_id = payments.customer_id and customers.prediction_date = payments.prediction_date
        and customers.months_ago is not distinct from payments.months_ago
