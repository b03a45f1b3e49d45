{{ config(enabled=churnline.has_input('subscriptions')) }}

{% set format = churnline.fetch_subscription_format(ref('stg_churnline__subscriptions_profile')) %}
{% set exchange_rates = ref('stg_churnline__exchange_rates') if churnline.has_exchange_rates() %}
{% set exponents = ref('stg_churnline__currency_exponents') if churnline.has_currency_exponents() %}
{% set billing_system = churnline.get_billing_system() if churnline.has_billing_system() else 'other' %}
{% set is_in_minor_units = format.columns.get('mrr', {}).currency_unit == 'minor' %}
{% set currency_column = churnline.quote_literal(format.columns.get('currency', {}).get('name')) %}

with subscriptions as (
    select * from {{ ref('stg_churnline__subscriptions') }}
    where state != 'void' and (price != 0 or customer_value != 0)
),

rates as (
    {% if exchange_rates %}
        select currency, rate from {{ exchange_rates }}
    {% else %}
        select null::string as currency, null::double as rate
    {% endif %}
),

exponents as (
    {% if exponents %}
        select currency, exponent from {{ exponents }}
        where billing_system = {{ churnline.quote_literal(billing_system) }}
    {% else %}
        select null::string as currency, null::integer as exponent
    {% endif %}
),

currencies as (
    select
        currency as given_currency,
        -- A blank stands for the only currency, if there is just one.
        coalesce(currency, if(count(currency) over () = 1, max(currency) over (), null)) as code,
        count(*) as row_count,
        avg(ln(abs(nullif(price, 0)))) as mean_log_price
    from subscriptions
    group by currency
),

matched as (
    select
        currencies.*,
        rates.rate as given_rate,
        power(10, if({{ is_in_minor_units }}, coalesce(exponents.exponent, 2), 0)) as minor_units,
        row_number() over (order by currencies.row_count desc, currencies.code asc nulls last) = 1 as is_commonest
    from currencies
    left join rates on currencies.code = rates.currency
    left join exponents on currencies.code = exponents.currency
),

-- The commonest currency is the reporting currency, unless it has a rate or another currency has a rate of 1.
converted as (
    select
        matched.*,
        coalesce(given_rate, if(
            not has_unit_rate and code is not distinct from max(if(is_commonest, code, null)) over (), 1, null
        )) as rate
    from matched
    cross join (select coalesce(bool_or(rate = 1), false) as has_unit_rate from rates) as reporting
),

compared as (
    select
        *,
        mean_log_price + ln(rate / minor_units)
        - max(if(is_commonest, mean_log_price + ln(rate / minor_units), null)) over () as log_price_ratio,
        ln(rate) - max(if(is_commonest, ln(rate), null)) over () as log_rate_ratio,
        max(if(is_commonest, code, null)) over () as commonest_code,
        count(code) over () as currency_count
    from converted
)

select
    coalesce(given_currency, '') as currency,
    minor_units,
    case
        when currency_count = 0 and {{ churnline.has_exchange_rates() }}
            then {{ churnline.build_error_expression(
                'Input exchange_rates cannot be applied, since subscriptions has no currency. Set currency_column.'
            ) }}
        when code is null and currency_count > 1
            then {{ churnline.build_error_expression(
                'Input subscriptions, column "{}": {:,} row(s) have an amount and no currency, and the others have
                several. Give every amount its currency.', currency_column, 'row_count'
            ) }}
        when rate is null
            then {{ churnline.build_error_expression(
                'Input subscriptions, column "{}": {:,} row(s) are in {}, which has no exchange rate. Give it in the
                input exchange_rates, with the columns currency and rate. If the amounts are converted already, set
                currency_column to none.', currency_column, 'row_count', 'code'
            ) }}
        when abs(log_price_ratio) > ln(100) and abs(log_price_ratio - 2 * log_rate_ratio) < ln(10)
            then {{ churnline.build_error_expression(
                'Input exchange_rates makes prices in {} and in {} differ {:,}-fold, so a rate seems to be inverted. A
                rate is the units of the reporting currency for one unit of that currency.',
                'code', 'commonest_code', 'round(exp(abs(log_price_ratio)))::bigint'
            ) }}
        else rate
    end as rate
from compared
