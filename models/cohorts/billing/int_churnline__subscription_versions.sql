{{ config(materialized='view', enabled=churnline.has_input('subscriptions')) }}

{% set format = churnline.fetch_subscription_format(ref('stg_churnline__subscriptions_profile')) %}
{% set key = 'customer_id, subscription_id, line_key, started_on' %}
{% set carried_columns = [
    'notice_on', 'renewal_on', 'is_trial', 'trial_started_on', 'trial_ended_on', 'paused_on', 'end_reason', 'end_kind',
    'segment', 'has_skipped_period', 'observed_on', 'last_seen_on', 'replaced_on', 'is_replaced',
] %}

with versioned_rows as (
    select * from {{ ref('int_churnline__versioned_rows') }}
    where {{ not format.is_invoice_lines }}
),

history as (
    select * from {{ ref('int_churnline__history') }}
),

lines as (
    select
        *,
        case when is_unpaid_invoice then 'active' else state end as line_state,
        case when next_version_start > started_on then least(ended_on, next_version_start) else ended_on end
            as line_end,
        {{ churnline.to_fixed_point('revenue') }} as line_units,
        -- Rows with one version stay separate periods, unless they are a vendor's items.
        case
            when version_count > 1 or subscription_id is not null and {{ churnline.has_billing_system() }}
                then coalesce(line_id, '')
            else {{ '(' ~ churnline.generate_row_number() ~ ')::string' if format.has_versions else "''" }}
        end as line_key
    from versioned_rows
),

{% if format.has_versions %}
    totals as (
        select
            {{ key }},
            version_index,
            {% for name in carried_columns %}
                max({{ name }}) as {{ name }},
            {% endfor %}
            max(line_end) as ended_on,
            max_by(line_state, (line_end, line_state = 'active', line_state)) as state,
            case when count(line_units) = count(*) filter (where not is_metered) then sum(line_units) end::bigint
                as mrr_units,
            {{ 'max' if churnline.has_billing_system() else 'sum' }}(converted_value) as customer_value
        from lines
        group by {{ key }}, version_index
    ),

    -- A snapshot may backdate its first rows, so prices count as known only from the first change that it recorded.
    evidence as (
        select
            coalesce(bool_or(mrr_units != previous_units), false) or {{ churnline.has_billing_system() }}
                as is_overwritten,
            {% if 'valid_from' in format.columns %}
                coalesce(min(observed_on) filter (where previous_index is not null), date '9999-12-31')
            {% else %}
                null::date
            {% endif %} as tracked_from
        from (
            select
                *,
                lag(mrr_units) over by_version as previous_units,
                lag(version_index) over by_version as previous_index
            from totals
            window by_version as (partition by {{ key }} order by version_index)
        ) as changes
    ),

    -- Undated versions, and those of one day, resolve to the latest.
    daily as (
        select * from totals
        qualify version_index = max(version_index) over (partition by {{ key }}, observed_on)
    ),

    versions as (
        select
            daily.*,
            lead(version_index) over by_version is null as is_latest,
            coalesce(lag(last_seen_on) over by_version, case
                when lag(version_index) over by_version is not null then observed_on
            end) as previous_seen_on,
            case
                when not evidence.is_overwritten then started_on
                when observed_on is not null then greatest(min(observed_on) over by_version, evidence.tracked_from)
            end as mrr_known_on
        from daily
        cross join evidence
        window by_version as (partition by {{ key }} order by version_index)
    ),
{% else %}
    versions as (
        select
            {{ key }},
            version_index,
            {% for name in carried_columns %}
                {{ name }},
            {% endfor %}
            line_end as ended_on,
            line_state as state,
            line_units as mrr_units,
            converted_value as customer_value,
            true as is_latest,
            null::date as previous_seen_on,
            {{ 'null::date' if churnline.has_billing_system() else 'started_on' }} as mrr_known_on
        from lines
    ),
{% endif %}

-- A subscription that is missing from a later full export has ended. A status of today is dated yesterday, so that it
-- reaches the live date and no other.
stops as (
    select
        versions.*,
        state = 'ended' or state = 'expired' and is_latest as has_ended,
        state = 'paused' and paused_on is not null as has_pause_date,
        coalesce(nullif(observed_on, complete_before), complete_before - 1) as status_on,
        coalesce(nullif(replaced_on, complete_before), complete_before - 1) as removed_on,
        has_ended and ended_on = date '9999-12-31'
        or state in ('paused', 'unpaid') and not has_pause_date and ended_on >= status_on as has_undated_stop,
        is_latest and is_replaced and not has_pause_date and not has_undated_stop and ended_on > removed_on
        and not has_ended as is_removed
    from versions
    cross join history
)

select
    {{ key }},
    version_index,
    observed_on,
    state,
    status_on,
    has_ended,
    case
        when has_pause_date then least(paused_on, ended_on)
        when has_undated_stop then status_on
        when is_removed then removed_on
        when has_ended or is_latest then ended_on
        else date '9999-12-31'
    end as stopped_on,
    has_undated_stop or is_removed as is_stop_inferred,
    case when has_undated_stop then previous_seen_on when is_removed then last_seen_on end as seen_running_on,
    case when has_pause_date or has_undated_stop and state = 'paused' then 'pause' else end_kind end as end_kind,
    end_reason,
    notice_on,
    renewal_on,
    is_trial,
    trial_started_on,
    trial_ended_on,
    mrr_units,
    mrr_known_on,
    customer_value,
    segment,
    has_skipped_period
from stops
