{{ config(materialized='view', enabled=churnline.has_input('subscriptions')) }}

{% set format = churnline.fetch_subscription_format(ref('stg_churnline__subscriptions_profile')) %}

with billed_rows as (
    select * from {{ ref('int_churnline__billed_rows') }}
    where not is_deleted
),

exports as (
    select * from {{ ref('int_churnline__exports') }}
),

-- An export holds what was known on the day before its date. A vendor's items are parts of one subscription.
observed as (
    select
        billed_rows.*,
        {{ 'null::string' if churnline.has_billing_system() else 'item_id' }} as line_id,
        coalesce(valid_from::date, exports.exported_on - 1) as observed_on,
        coalesce(valid_to, exports.exported_on - 1) as last_seen_on,
        coalesce(valid_to, exports.next_exported_on - 1) as replaced_on,
        valid_to is not null or coalesce(exports.is_replaced, false) as is_replaced,
        case when subscription_id is not null or exports.exported_on is not null then exports.recency_rank end
            as recency_rank
    from billed_rows
    left join exports on billed_rows.export_name = exports.export_name
)

{% if format.has_versions %},
    ordered as (
        select
            *,
            dense_rank() over (
                partition by customer_id, subscription_id, line_id, started_on
                order by
                    valid_from asc nulls first,
                    recency_rank desc nulls first,
                    version asc nulls first,
                    updated_at asc nulls first,
                    case when item_id is null and subscription_id is not null then period_ends_on end asc nulls first,
                    subscription_id is null or not (
                        is_unpaid_invoice or state = 'void' or state = 'expired' and ended_on = date '9999-12-31'
                    ) asc
            ) as version_index,
            -- A numbered version with a new start, as after a change of plan, replaces those before it.
            min(case when version is not null then started_on end) over (
                partition by customer_id, subscription_id, line_id
                order by coalesce(version, 1e18) range between 1 following and unbounded following
            ) as next_version_start
        from observed
    ),

    -- Of rows that are otherwise the same, the one that has ended is the later.
    distinct_rows as (
        select * from ordered
        qualify subscription_id is null or row_number() over (
            partition by customer_id, subscription_id, started_on, version_index, item_id, product, price, quantity
            order by ended_on asc, state = 'active' asc, state asc
        ) = 1
    ),

    counted as (
        select
            *,
            max(version_index) over subscription as version_count,
            max(case when state != 'void' then version_index end) over subscription as last_valid_index
        from distinct_rows
        window subscription as (partition by customer_id, subscription_id, line_id, started_on)
    )

    select * from counted
    where state != 'void' and last_valid_index = version_count and coalesce(next_version_start >= started_on, true)
{% else %}
    select
        *,
        1 as version_index,
        null::date as next_version_start,
        1 as version_count
    from observed
    where state != 'void'
{% endif %}
