{{ config(materialized='view', enabled=churnline.has_input('subscriptions')) }}

{% set format = churnline.fetch_subscription_format(ref('stg_churnline__subscriptions_profile')) %}
{% set history = ref('int_churnline__history') %}
{% set price_basis = ref('int_churnline__price_basis') if churnline.has_mrr() %}

with subscriptions as (
    select * from {{ ref('stg_churnline__subscriptions') }}
    -- Outside a vendor's invoice lines, a proration has no known cycle to adjust.
    where not is_one_off and (not is_proration or {{ format.is_invoice_lines }})
),

rates as (
    select * from {{ ref('int_churnline__currency_rates') }}
),

-- Where statuses include paid, they are those of invoices. An unpaid one counts if a later one was paid, or until
-- 30 days after it was due.
{% if 'status' in format.columns %}
    invoices as (
        select
            subscriptions.*,
            statuses.are_invoices and ended_on < date '9999-12-31' and state in ('overdue', 'unpaid')
                as is_unpaid_invoice,
            max(case when state = 'paid' then started_on end) over payer as last_paid_on
        from subscriptions
        cross join (select bool_or(state = 'paid') as are_invoices from subscriptions) as statuses
        window payer as (partition by customer_id{{ ', subscription_id' if format.is_invoice_lines }})
    ),

    arrears as (
        select *, is_unpaid_invoice and coalesce(started_on > last_paid_on, true) as is_in_arrears from invoices
    ),

    billed as (
        select arrears.*
        from arrears
        cross join {{ history }} as history
        qualify not is_in_arrears or not bool_or(
            is_in_arrears and (state = 'unpaid' or greatest(started_on, due_on) < history.complete_before - 30)
        ) over (partition by customer_id{{ ', subscription_id' if format.is_invoice_lines }})
    )
{% else %}
    billed as (
        select *, false as is_unpaid_invoice from subscriptions
    )
{% endif %}

select
    billed.*,
    {% if price_basis %}
        -- Monthly, except for invoice lines, where it is the amount of the line.
        case when not billed.is_metered then billed.price end * coalesce(rates.rate / rates.minor_units, 1)
        * case when basis.is_per_unit then billed.quantity else 1 end
        / case when basis.is_per_interval then billed.interval_months else 1 end as revenue,
    {% else %}
        null::double as revenue,
    {% endif %}
    billed.customer_value * coalesce(rates.rate, 1) as converted_value
from billed
left join rates on coalesce(billed.currency, '') = rates.currency
{% if price_basis %}
    cross join {{ price_basis }} as basis
{% endif %}
