{{ config(
    enabled=churnline.has_input('subscriptions'),
    post_hook=[
        churnline.after_build("{{ churnline.validate_rows('subscriptions') }}"),
        churnline.after_build('{{ churnline.validate_end_reasons() }}'),
    ],
) }}

{% set profile = ref('stg_churnline__subscriptions_profile') %}
{% set demo_subscriptions = ref('demo_churnline__subscriptions') if churnline.is_demo() %}
{% set billing_values = churnline.fetch_rows(
    'select * from ' ~ ref('stg_churnline__billing_values').render()
    ~ ' where billing_system = ' ~ churnline.quote_literal(churnline.get_billing_system())
) if churnline.has_billing_system() else [] %}

{% set input = churnline.open_profiled_input('subscriptions', profile, default=demo_subscriptions) %}
{% set fields = churnline.get_subscription_fields() %}
{% set column = {} %}
{% for field in ['id', 'value', 'trial'] + fields | list %}
    {% set raw_column = churnline.get_field(input, field) %}
    {% set is_time = fields.get(field, {}).read_as in ['date', 'time'] %}
    {% do column.update({
        field: churnline.prepare_billing_time(raw_column, field != 'start') if is_time else raw_column
    }) %}
{% endfor %}
{% set optional_dates = {
    'notice': 'notice_on', 'renewal': 'renewal_on', 'trial_start': 'trial_started_on', 'trial_end': 'trial_ended_on',
    'scheduled_end': 'scheduled_end_on', 'period_end': 'period_ends_on', 'paused_on': 'paused_on',
    'valid_to': 'valid_to', 'exported_on': 'exported_on', 'invoiced_on': 'invoiced_on', 'due_on': 'due_on',
} %}
{% set numbers = {'mrr': 'raw_price', 'quantity': 'raw_quantity', 'interval_count': 'interval_count'} %}

with typed as (
    select
        *,
        {{ churnline.read_id(column.id) }} as customer_id,
        {% for field in ['subscription_id', 'item_subscription_id', 'item_id'] %}
            ({{ churnline.read_validated_id(input, column[field]) if column[field].exists else 'null' }})::string
                as {{ field }},
        {% endfor %}
        {{ churnline.read_time(column.start) }} as started_at,
        {{ churnline.read_time(column.end) }} as ended_at,
        {% for field, name in optional_dates.items() %}
            {{ churnline.read_date(column[field]) }} as {{ name }},
        {% endfor %}
        {% for field in ['valid_from', 'updated_at'] %}
            {{ churnline.read_time(column[field]) }} as {{ field }},
        {% endfor %}
        {% for field, name in numbers.items() %}
            nullif({{ churnline.read_number(column[field]) }}, 'nan'::double) as {{ name }},
        {% endfor %}
        {{ churnline.read_number(column.package_size) }} as package_size,
        {{ churnline.read_keyword(column.interval) }} as interval_name,
        {{ churnline.read_boolean(column.trial) }} as has_trial_flag,
        {% for field in ['cancels_at_period_end', 'is_proration', 'is_item_proration', 'is_truncated', 'is_deleted'] %}
            coalesce({{ churnline.read_boolean(column[field]) }}, false) as {{ field }},
        {% endfor %}
        {{ churnline.read_state(column.status, billing_values) }} as status_state,
        {{ churnline.fold_case(churnline.read_word(column.reason)) }} as given_reason,
        {{ churnline.read_value_and_segment(input) }}
    from {{ input.sql }}
),

-- A pause or a scheduled cancellation may be a column of its own, beside an active status.
interpreted as (
    select
        *,
        case
            when status_state = 'future' then if(started_at is null, 'void', 'active')
            when status_state not in ('active', 'overdue', 'trial', 'paid') or ended_at is not null then status_state
            when {{ churnline.read_non_missing(column.pause) }} is not null then 'paused'
            when cancels_at_period_end or scheduled_end_on is not null then 'cancelling'
            else status_state
        end as state,
        is_proration or is_item_proration as is_adjustment,
        coalesce(given_reason, if(state in ('unpaid', 'paused'), state, null)) as end_reason,
        {{ churnline.parse_interval_months('interval_name') if column.interval.exists else '1::double' }}
            as unit_months
    from typed
),

checked as (
    select
        customer_id,
        coalesce(subscription_id, item_subscription_id) as subscription_id,
        item_id,
        {{ churnline.read_text(column.product) }} as product,
        started_at::date as started_on,
        least(
            coalesce(ended_at::date, scheduled_end_on, if(cancels_at_period_end, period_ends_on, null)),
            date '9999-12-31'
        ) as ended_on,
        {{ churnline.count_seconds('started_at', 'ended_at') if churnline.has_billing_system() else 'null' }}::double
        / 86400 as duration_days,
        {% for name in ['notice_on', 'renewal_on', 'trial_started_on', 'trial_ended_on', 'paused_on', 'due_on'] %}
            {{ name }},
        {% endfor %}
        coalesce(has_trial_flag, false) or status_state = 'trial' and trial_ended_on is null as is_trial,
        {{ churnline.read_text(column.status) }} as status,
        state,
        end_reason,
        case
            when {{ churnline.is_among_reasons('pause_reasons') }} then 'pause'
            when {{ not churnline.get_list_setting('churn_reasons') }} then 'churn'
            when {{ churnline.is_among_reasons('churn_reasons') }} then 'churn'
            else 'other'
        end as end_kind,
        -- A billing system may clear the revenue of a subscription that is not being billed.
        if(
            raw_price = 0 and state in ('ended', 'paused', 'trial') and {{ churnline.has_billing_system() }},
            null, raw_price
        ) as price,
        case
            when package_size is null then coalesce(raw_quantity, 1)
            when {{ churnline.read_keyword(column.package_rounding) }} = 'down' then floor(raw_quantity / package_size)
            else ceil(raw_quantity / package_size)
        end::double as quantity,
        (unit_months * coalesce(interval_count, 1))::double as interval_months,
        {{ churnline.read_currency(column.currency) }} as currency,
        is_adjustment as is_proration,
        -- A line that is invoiced when its period ends is usage.
        {{ churnline.has_meaning(column.usage_type, 'metered', billing_values) }} or not is_adjustment and coalesce(
            invoiced_on between ended_at::date and ended_at::date + 3 and invoiced_on > started_at::date + 3, false
        ) as is_metered,
        {{ churnline.has_meaning(column.line_type, 'one_off', billing_values) }} and not is_adjustment as is_one_off,
        churnline_value as customer_value,
        churnline_segment as segment,
        churnline_owner,
        try_cast({{ column.version.sql }}::string as double) as version,
        valid_from,
        if(valid_to < date '9999-01-01', valid_to, null) as valid_to,
        updated_at,
        period_ends_on,
        is_deleted,
        coalesce(exported_on::string, {{ column.file.sql }}::string) as export_name,
        case
            when state = 'void' then null
            {{ churnline.when_invalid_subscription(column, optional_dates, numbers) }}
        end as churnline_problem
    from interpreted
),

-- Skipping a period would leave a gap that looks like churn, so the customer's other periods record the skip.
flagged as (
    select
        *,
        {% if churnline.get_setting('skip_bad_rows') | float > 0 %}
            bool_or(churnline_problem is not null) over (partition by customer_id)
            or subscription_id is not null
            and bool_or(churnline_problem is not null) over (partition by subscription_id)
        {% else %}
            false
        {% endif %} as has_skipped_period
    from checked
)

select * from flagged
where {{ churnline.is_row_retained('checked') }}
