{{ config(enabled=churnline.has_input('events')) }}

{% set given_type = {'sql': 'given_type'} %}

with raw_types as (
    select given_type, {{ churnline.fold_case(churnline.read_word(given_type)) }} as event_type
    from {{ ref('stg_churnline__events') }}
    group by given_type
),

configured as (
    select
        {{ churnline.fold_case(churnline.read_word(given_type)) }} as event_type,
        min(given_type) as configured_name
    from ({{ churnline.select_literal_rows(churnline.get_list_setting('activity_types'), 'given_type') }}) as entries
    group by all
),

types as (
    select
        raw_types.given_type,
        raw_types.event_type,
        configured.configured_name,
        dense_rank() over (order by raw_types.event_type) as type_key
    from raw_types
    left join configured on raw_types.event_type = configured.event_type
    where raw_types.event_type is not null
),

totals as (
    select
        count(distinct event_type) as type_count,
        min(event_type) as example,
        coalesce({{ dbt.listagg('distinct event_type', "', '", 'order by event_type') }}, 'none') as known_types
    from types
),

missing as (
    select min(configured_name) as configured_name from configured
    where event_type not in (select event_type from types)
)

select
    case
        when totals.type_count > 100 then {{ churnline.build_error_expression(
            'Input events, column "{}": {:,} event types, such as "{}", and the limit is 100.
            Merge types, or set event_type_column to a column with fewer distinct values.',
            churnline.quote_literal(churnline.get_setting('event_type_column')), 'totals.type_count', 'totals.example'
        ) }}
        when missing.configured_name is not null then {{ churnline.build_error_expression(
            'Setting activity_types contains "{}", which matches no event type. The types are: {}.',
            'missing.configured_name', 'totals.known_types'
        ) }}
        else types.given_type
    end as given_type,
    types.event_type,
    types.type_key,
    types.configured_name is not null as is_listed
from totals
cross join missing
left join types on true
