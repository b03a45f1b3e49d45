{{ config(materialized='view', enabled=churnline.has_input('subscriptions')) }}

{% set format = churnline.fetch_subscription_format(ref('stg_churnline__subscriptions_profile')) %}
{% set subscriptions = ref('stg_churnline__subscriptions') %}
{% set grace_days = churnline.get_setting('grace_days') | int %}
{% set key = 'customer_id, subscription_id, line_key, started_on' %}

with subscription_versions as (
    select * from {{ ref('int_churnline__subscription_versions') }}
),

history as (
    select * from {{ ref('int_churnline__history') }}
),

-- If a subscription has both started and ended since complete_before, the statuses are of a later day.
export_age as (
    select history.complete_before, count(later.started_on) = 0 as are_statuses_current
    from history
    left join (select started_on from {{ subscriptions }} where state = 'ended') as later
        on history.complete_before < later.started_on
    group by history.complete_before
),

versions as (
    select
        subscription_versions.*,
        (
            state = 'cancelling'
            or has_ended and not is_stop_inferred and stopped_on > complete_before and are_statuses_current
            and {{ not churnline.has_billing_system() }}
        ) and coalesce(notice_on <= complete_before, true) as is_cancelling,
        coalesce(notice_on, case when state = 'cancelling' and observed_on is not null then status_on end)
            as noticed_on,
        {{ churnline.build_struct(
            stopped_on='stopped_on', recency='-version_index', is_inferred='is_stop_inferred',
            seen_running_on='seen_running_on', end_kind='end_kind', end_reason='end_reason',
        ) }} as own_stop
    from subscription_versions
    cross join export_age
),

{% if format.has_versions %}
    changes as (
        select * from versions
        qualify
            {% for name in [
                'state', 'stopped_on', 'notice_on', 'renewal_on', 'trial_ended_on', 'mrr_units', 'customer_value',
                'segment',
            ] %}
                {{ name }} is distinct from lag({{ name }}) over (partition by {{ key }} order by version_index)
                {{ 'or' if not loop.last }}
            {% endfor %}
    ),

    -- A version runs until the next, or until an earlier stop, which a later version may be the first to record.
    bounded as (
        select
            *,
            lag(version_index) over by_version is null as is_first,
            lead(greatest(started_on, observed_on), 1, date '9999-12-31') over by_version as next_version_on,
            coalesce(noticed_on, lead(noticed_on) over by_version) as first_notice_on,
            min(own_stop) over (partition by {{ key }} order by version_index desc) as stop
        from changes
        window by_version as (partition by {{ key }} order by version_index)
    ),
{% else %}
    bounded as (
        select
            *,
            true as is_first,
            date '9999-12-31' as next_version_on,
            noticed_on as first_notice_on,
            own_stop as stop
        from versions
    ),
{% endif %}

periods as (
    select
        *,
        case when is_first then started_on else greatest(started_on, observed_on) end as from_on,
        greatest(least(stop.stopped_on, next_version_on), started_on) as until_on,
        stop.stopped_on <= next_version_on as is_last
    from bounded
)

select
    customer_id,
    from_on as started_on,
    until_on as ended_on,
    started_on as term_started_on,
    is_last and not stop.is_inferred as is_end_given,
    is_last and (stop.is_inferred or {{ churnline.has_billing_system() }}) as is_terminated,
    -- A stop within grace_days of the last sighting counts as dated.
    case
        when is_last and stop.is_inferred and coalesce(stop.seen_running_on < until_on - {{ grace_days }}, true)
            then coalesce(stop.seen_running_on, from_on)
    end as known_until,
    case when is_last then stop.end_kind else 'churn' end as end_kind,
    case when is_last then stop.end_reason end as end_reason,
    is_cancelling,
    first_notice_on as notice_on,
    renewal_on,
    is_trial,
    trial_started_on,
    trial_ended_on,
    mrr_units,
    mrr_known_on,
    customer_value,
    segment,
    has_skipped_period
from periods
where from_on < until_on or is_first
