{{ config(enabled=churnline.is_evaluation_enabled()) }}

{% set suppress_profile = ref('stg_churnline__suppress_profile') if churnline.has_suppress() %}
{% set owners_profile = ref('stg_churnline__owners_profile') if churnline.has_owner_capacities() %}
{% set contacts_profile = ref('stg_churnline__contacts_profile') if churnline.has_contacts() %}
{% set rates_profile = ref('stg_churnline__exchange_rates_profile') if churnline.has_exchange_rates() %}

with input_profiles as (
    select * from {{ ref('stg_churnline__input_profiles') }}
),

costs_profile as (
    select * from {{ ref('stg_churnline__costs_profile') }}
),

profiles as (
    select * from input_profiles
    union all
    select * from costs_profile
    where {{ 'costs' in churnline.list_staged_inputs() }}
    {% for profile in [suppress_profile, rates_profile, owners_profile, contacts_profile] if profile %}
        union all
        select * from {{ profile }}
    {% endfor %}
)

select
    input,
    column_name,
    given_type,
    coalesce(parse_options ->> 'role', if((parse_options ->> 'read_as') is null, 'unused', lower(column_name))) as role,
    parse_options ->> 'read_as' as read_as,
    if(read_as = 'number', parse_options ->> 'decimal_mark', null) as decimal_mark,
    if(read_as in ('date', 'time'), parse_options ->> 'date_order', null) as date_order,
    parse_options ->> 'values_left_out' as values_left_out
from profiles
where column_name not in ('churnline_file', 'churnline_format')
order by input, position
