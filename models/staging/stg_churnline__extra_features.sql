{{ config(
    enabled=churnline.has_input('extra_features'),
    post_hook=[
        churnline.after_build("{{ churnline.validate_rows('extra_features') }}"),
        churnline.after_build("{{ churnline.validate_unique_key('extra_features', ['customer_id', 'prediction_date'],
            'Keep one row per customer and date.') }}"),
    ],
) }}

{% set profile = ref('stg_churnline__extra_features_profile') %}

{% set input = churnline.open_profiled_input('extra_features', profile) %}
{% set id = churnline.get_field(input, 'id') %}
{% set date = churnline.get_field(input, 'date') %}
{% set value = churnline.get_field(input, 'value') %}

with typed as (
    select
        *,
        {{ churnline.read_id(id) }} as customer_id,
        {{ churnline.read_date(date) }} as prediction_date,
        {{ churnline.read_value_and_segment(input) }}
    from {{ input.sql }}
),

checked as (
    select
        customer_id,
        prediction_date,
        churnline_value,
        churnline_segment,
        churnline_owner,
        {% for feature in churnline.read_features(input) %}
            {{ feature.sql }} as {{ feature.name }},
        {% endfor %}
        case
            {{ churnline.when_no_id(id) }}
            {{ churnline.when_not_a_number(value, 'churnline_value') }}
            {{ churnline.when_not_a_time(date, 'prediction_date') }}
        end as churnline_problem
    from typed
)

select * from checked
where {{ churnline.is_row_retained('checked') }}
