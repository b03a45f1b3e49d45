{{ config(
    enabled=churnline.has_owner_capacities(),
    post_hook=[
        churnline.after_build("{{ churnline.validate_rows('owners', named_by='owner') }}"),
        churnline.after_build("{{ churnline.validate_unique_key('owners', ['owner_key'],
            'Give one capacity for each owner.') }}"),
    ],
) }}

{% set input = churnline.open_profiled_input('owners', ref('stg_churnline__owners_profile')) %}
{% set owner = churnline.get_field(input, 'owner') %}
{% set capacity = churnline.get_field(input, 'capacity') %}

with typed as (
    select
        *,
        {{ churnline.read_owner(owner) }} as owner,
        {{ churnline.read_number(capacity) }} as capacity
    from {{ input.sql }}
)

select
    owner,
    {{ churnline.fold_case('owner') }} as owner_key,
    capacity,
    case
        when owner is null then {{ churnline.build_row_error(owner, 'no owner', 'Name one on every row.') }}
        {{ churnline.when_not_a_number(capacity, 'capacity') }}
        when capacity < 0 then {{ churnline.build_row_error(capacity, 'a negative number', 'Use a number >= 0.') }}
    end as churnline_problem
from typed
