{{ config(enabled=churnline.get_history_finding_groups().billing) }}

{% set format = churnline.fetch_subscription_format(ref('stg_churnline__subscriptions_profile')) %}
{% set price_basis = ref('int_churnline__price_basis') if churnline.has_mrr() %}

with periods as (
    select * from {{ ref('int_churnline__billed_periods') }}
),

history as (
    select * from {{ ref('int_churnline__history') }}
),

counts as (
    select
        count(known_until) as undated_stops,
        count(*) filter (where is_cancelling and notice_on is null and is_running) as undated_notices,
        count(*) filter (where is_running and not is_trial) as running,
        count(*) filter (where is_running and not is_trial and mrr_units is null) as unknown,
        count(*) filter (where mrr_units is not null and coalesce(mrr_known_on > started_on, true)) as overwritten,
        min(mrr_known_on) filter (where mrr_known_on < complete_before) as first_known_on
    from (
        select *, started_on < complete_before and ended_on >= complete_before as is_running
        from periods cross join history
    ) as dated
)

select {{ churnline.select_finding('stop_date_unknown', "'subscriptions'", subscriptions='undated_stops') }}
from counts
where undated_stops > 0

union all

select {{ churnline.select_finding('notice_date_unknown', "'subscriptions'", subscriptions='undated_notices') }}
from counts
where undated_notices > 0

union all

select {{ churnline.select_finding(
    'revenue_overwritten', "'subscriptions'",
    extent="'revenue is known only ' || coalesce('from ' || (first_known_on + 1)::string, 'for today')",
) }}
from counts
where overwritten > 0

union all

select {{ churnline.select_finding('revenue_unknown', "'subscriptions'") }}
from counts
where unknown > 0 and {{ 'mrr' in format.columns }}

{% for field, flag, meanings in [
    ('interval', 'is_per_interval', ['a price per billing interval', 'monthly, whatever the billing interval']),
    ('quantity', 'is_per_unit', ['a price per unit', 'a total, whatever the quantity']),
] if field in format.columns and not churnline.is_setting_given(field ~ '_column') %}
    union all

    select {{ churnline.select_finding(
        'price_basis', churnline.quote_literal(field ~ '_column'),
        price_column=churnline.quote_literal(format.columns.mrr.name),
        basis='if(' ~ flag ~ ", '" ~ meanings | join("', '") ~ "')",
        setting=churnline.quote_literal(field ~ '_column'),
        remedy='if(' ~ flag ~ ", 'none', " ~ churnline.quote_literal(format.columns[field].name) ~ ')',
    ) }}
    from {{ price_basis }}
    where has_{{ field }}
{% endfor %}
