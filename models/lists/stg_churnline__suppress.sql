{{ config(enabled=churnline.has_suppress()) }}

{% set profile = ref('stg_churnline__suppress_profile') %}
{% set input = churnline.open_profiled_input('suppress', profile) %}
{% set id = churnline.get_field(input, 'id') %}

with ids as (
    select
        case
            when {{ churnline.is_error_cell(id) }} then {{ churnline.build_error_expression(
                'Input suppress, column "{}" contains the error {} instead of an id, so that customer could be
                contacted. Correct the formula, or remove the row.', churnline.quote_literal(id.name), id.sql
            ) }}
            else {{ churnline.read_validated_id(input, id) }}
        end as customer_id
    from {{ input.sql }}
)

select customer_id, count(*) as given_rows
from ids
group by customer_id
