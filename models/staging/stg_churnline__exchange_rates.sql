{{ config(
    enabled=churnline.has_exchange_rates(),
    post_hook=[
        churnline.after_build("{{ churnline.validate_rows('exchange_rates', named_by='currency') }}"),
        churnline.after_build("{{ churnline.validate_unique_key('exchange_rates', ['currency'],
            'Give one rate for each currency.') }}"),
    ],
) }}

{% set input = churnline.open_profiled_input('exchange_rates', ref('stg_churnline__exchange_rates_profile')) %}
{% set currency = churnline.get_field(input, 'currency') %}
{% set rate = churnline.get_field(input, 'rate') %}

with typed as (
    select
        *,
        {{ churnline.read_currency(currency) }} as currency,
        {{ churnline.read_number(rate) }} as rate
    from {{ input.sql }}
)

select
    currency,
    rate,
    case
        when currency is null
            then {{ churnline.build_row_error(currency, 'no currency', 'Give its code, such as EUR.') }}
        when (rate > 0 and rate < 'infinity'::double) is not true
            then {{ churnline.build_row_error(
                rate,
                'a rate that is not a number above 0',
                'Give the units of the reporting currency for one unit of that currency, such as 0.0067.'
            ) }}
    end as churnline_problem
from typed
