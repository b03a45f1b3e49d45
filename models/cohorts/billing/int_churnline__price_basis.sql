{{ config(enabled=churnline.has_mrr()) }}

{% set format = churnline.fetch_subscription_format(ref('stg_churnline__subscriptions_profile')) %}
{% set price = format.columns.get('mrr', {}) %}
{% set is_named_as_price = price.is_named_as_price is true %}
{% set has_quantity_setting = churnline.is_setting_given('quantity_column')
    and not churnline.get_setting('unit_price_column') %}

with subscriptions as (
    select * from {{ ref('stg_churnline__subscriptions') }}
),

rates as (
    select * from {{ ref('int_churnline__currency_rates') }}
),

prices as (
    select
        ln(subscriptions.price * rates.rate / rates.minor_units) as log_price,
        ln(subscriptions.interval_months) as log_interval,
        ln(subscriptions.quantity) as log_quantity
    from subscriptions
    inner join rates on coalesce(subscriptions.currency, '') = rates.currency
    where
        {{ price.price_basis == 'unknown' and ('interval' in format.columns or 'quantity' in format.columns) }}
        and subscriptions.price > 0 and subscriptions.quantity > 0 and subscriptions.interval_months > 0
),

-- The elasticity of the price to each factor, with the other held constant. It is near 1 where the price includes it.
{% for factor, other in [('interval', 'quantity'), ('quantity', 'interval')] %}
    {{ factor }}_effect as (
        select
            sum(covariance) / if(sum(variance) > 1e-9, sum(variance), null) as {{ factor }}_elasticity,
            coalesce(max(largest) > 1e-9, false) as has_{{ factor }}
        from (
            select
                count(*) * covar_pop(log_price, log_{{ factor }}) as covariance,
                count(*) * var_pop(log_{{ factor }}) as variance,
                max(abs(log_{{ factor }})) as largest
            from prices
            group by log_{{ other }}
        ) as strata
    ),
{% endfor %}

-- A column that is not named as a price is presumed to be monthly revenue, so it needs stronger evidence.
inferred as (
    select
        has_interval,
        has_quantity,
        case
            when not has_interval then false
            when {{ churnline.is_setting_given('interval_column') }} then true
            when interval_elasticity is null then {{ is_named_as_price }}
            when interval_elasticity < {{ 0.25 if is_named_as_price else 0.55 }} then false
            when interval_elasticity between {{ '0.55 and 2' if is_named_as_price else '0.8 and 1.15' }} then true
            else {{ churnline.build_error_expression(
                'Input subscriptions: column "{}" could be monthly, or per billing interval as in column "{}". Set
                interval_column to that column to divide by it, or to none.',
                churnline.quote_literal(price.name | default(none)),
                churnline.quote_literal(format.columns.get('interval', {}).get('name'))
            ) }}
        end as is_per_interval,
        case
            when not has_quantity then false
            when {{ has_quantity_setting }} then true
            when quantity_elasticity is null then {{ is_named_as_price }}
            when quantity_elasticity < {{ 0.3 if is_named_as_price else -0.5 }} then true
            when quantity_elasticity > {{ 0.6 if is_named_as_price else 0.3 }} then false
            else {{ churnline.build_error_expression(
                'Input subscriptions: column "{}" could be a total, or per unit of column "{}". Set quantity_column to
                that column to multiply by it, or to none.',
                churnline.quote_literal(price.name | default(none)),
                churnline.quote_literal(format.columns.get('quantity', {}).get('name'))
            ) }}
        end as is_per_unit
    from interval_effect
    cross join quantity_effect
)

select
    has_interval,
    has_quantity,
    is_per_interval or {{ price.price_basis == 'unit' }} as is_per_interval,
    is_per_unit or {{ price.price_basis == 'unit' }} as is_per_unit
from inferred
