{{ config(enabled=churnline.has_input('events')) }}

with types as (
    select
        type_key,
        trim(both '_' from {{ churnline.replace_regex('left(event_type, 40)', '[^\\pL\\pM\\pN]+', '_') }}) as slug,
        sum(amounts) > 0 as has_amount
    from {{ ref('int_churnline__event_days') }}
    where event_type is not null
    group by type_key, event_type
)

select
    type_key,
    has_amount,
    -- Types such as "Sign in" and "sign-in" share a slug. No slug contains "__", so the numbered suffix is unique.
    slug || if(count(*) over by_slug > 1, '__' || count(*) over by_slug, '') as suffix
from types
window by_slug as (partition by slug order by type_key)
