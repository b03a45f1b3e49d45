{{ config(enabled=churnline.is_active()) }}

{% set is_evaluated = churnline.prices_cutoffs() or churnline.builds_cohorts() %}

with profiles as (
    {% for name in churnline.list_inputs()
        if churnline.has_input(name) and (name != 'campaigns' or churnline.has_campaigns()) %}
        {{ 'union all' if not loop.first }}
        select * from {{ ref(
            'stg_churnline__' ~ ('labelled_rows' if name in ['customers', 'panel'] else name) ~ '_profile'
        ) }}
    {% else %}
        select * from {{ ref('stg_churnline__settings') }}
    {% endfor %}
),

matches as (
    select
        bool_or({{ churnline.is_field('value') }}) as has_value,
        bool_or({{ churnline.is_field('segment') }}) as has_segment,
        bool_or({{ churnline.is_field('owner') }}) as has_owner
    from profiles
    where input != 'campaigns'
)

select profiles.*
from profiles
cross join matches
where case
    {% for field in ['value', 'segment', 'owner'] %}
        {% set name = churnline.get_setting(field ~ '_column') %}
        when
            not has_{{ field }}
            and {{ is_evaluated and name is not none and (field, name) != ('value', 'customer_value') }}
            then {{ churnline.build_error_expression(
                'Setting {}_column is "{}", and no input has such a column. It may be in any input that has a row
                per customer, so not in events.', churnline.quote_literal(field), churnline.quote_literal(name)
            ) }}
    {% endfor %}
    else true
end
