{{ config(enabled=churnline.has_input('subscriptions')) }}

{% set format = churnline.fetch_subscription_format(ref('stg_churnline__subscriptions_profile')) %}
{% set subscriptions = ref('stg_churnline__subscriptions') %}
{% set versioned_rows = ref('int_churnline__versioned_rows') %}
{% set periods = ref('int_churnline__billed_periods') %}
{% set has_subscription_id = 'subscription_id' in format.columns %}

with history as (
    select * from {{ ref('int_churnline__history') }}
),

exports as (
    select * from {{ ref('int_churnline__exports') }}
),

-- An unknown status matters only on a running subscription. If most of those have it, it means active.
unknown_statuses as (
    select count(*) as unknown_count, min(status) as unknown_status
    from (
        select status, max(state) as state, count(*) / sum(count(*)) over () as share
        from {{ versioned_rows }}
        cross join history
        where {{ 'status' in format.columns }} and version_index = version_count and ended_on >= complete_before
        group by status
    ) as statuses
    where state = 'unknown' and share <= 0.5
),

repeats as (
    select
        subscription_id,
        count(*) > count(distinct concat_ws(' ', version_index, product)) as has_tied_rows,
        count(distinct valid_from) filter (where valid_to is null) > 1 and {{ 'valid_to' in format.columns }}
            as has_concurrent_versions,
        count(distinct product) > 1 and count(distinct updated_at) > 1
        and count(version) + count(observed_on) + count(recency_rank) = 0 as may_be_items,
        count(*) > count(distinct version_index) as has_items,
        count(*) > count(distinct coalesce(product, '')) as has_versions
    from {{ versioned_rows }}
    where {{ has_subscription_id and not format.is_invoice_lines }} and subscription_id is not null
    group by customer_id, subscription_id, item_id, started_on
    having count(*) > 1
),

-- Rows that differ in product and updated_at are a change of plan only if the input plainly has versions, and no items.
evidence as (
    select bool_or(has_versions) and not bool_or(has_items) as is_change_log from repeats
),

conflicts as (
    select count(*) as conflict_count, min(subscription_id) as conflicting_id
    from repeats
    cross join evidence
    where has_tied_rows or has_concurrent_versions or may_be_items and not is_change_log
),

files as (
    select
        count(*) filter (where exported_on is null) as undated_export_count,
        bool_or(is_latest_incomplete) as is_incomplete
    from exports
    where is_replaced
),

-- The first invoice of a subscription has an empty period, and none has a period that is still running.
row_counts as (
    select
        count(distinct customer_id) filter (where started_on = ended_on) as empty_period_count,
        count(*) filter (where ended_on > complete_before) as running_count
    from {{ subscriptions }}
    cross join history
),

period_counts as (
    select
        count(*) filter (where mrr_units is not null and mrr_known_on < complete_before - 1) as known_price_count,
        count(*) filter (where ended_on < complete_before and known_until is null) as past_end_count
    from {{ periods }}
    cross join history
)

select
    case
        when unknown_count > 0
            then {{ churnline.build_error_expression(
                'Input subscriptions, column "{}": running subscriptions have the unknown status "{}". Rename it to
                active, trialing, non_renewing, paused, unpaid or cancelled. If this column is not a status, set
                status_column to another, or to none.',
                churnline.quote_literal(format.columns.get('status', {}).get('name')), 'unknown_status'
            ) }}
        when conflict_count > 0
            then {{ churnline.build_error_expression(
                'Input subscriptions: {:,} subscription(s), such as {}, have several rows with one start, which could be
                versions or items. For versions, add a column called version. For items, add one called item_id, or set
                subscription_id_column to none.', 'conflict_count', 'conflicting_id'
            ) }}
        when is_incomplete
            then {{ churnline.build_error_expression(
                'Input subscriptions: the latest export lacks over a tenth of both the running and the ended
                subscriptions of the one before, so it seems to be incomplete. Export it again, or remove it.'
            ) }}
        when undated_export_count > 0 and {{ not has_subscription_id }}
            then {{ churnline.build_error_expression(
                'Input subscriptions has files that repeat each other, as successive exports do, and no subscription id.
                Set subscription_id_column, put a date such as 2026-06-30 in each file name, or give only the latest.'
            ) }}
        when
            empty_period_count >= 20 and running_count < empty_period_count / 20
            and past_end_count > 2 * empty_period_count
            then {{ churnline.build_error_expression(churnline.get_invoice_period_message()) }}
        when past_end_count = 0 and {{ churnline.has_billing_system() and not churnline.is_score_only() }}
            then {{ churnline.build_error_expression(
                'Input subscriptions has no subscription that has ended, so there is no churn to learn from. Export
                every status: a list call may omit cancelled subscriptions unless it is given status=all.'
            ) }}
        when known_price_count = 0 and {{ churnline.is_setting_given('contraction_share') }}
            then {{ churnline.build_error_expression(
                'Setting contraction_share needs past prices, and subscriptions holds none, since billing overwrites a
                price when the plan changes. Give invoice lines or a snapshot, or remove the setting.'
            ) }}
        else true
    end as is_valid
from unknown_statuses
cross join conflicts
cross join row_counts
cross join period_counts
cross join files
