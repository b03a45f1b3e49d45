{{ config(
    enabled=churnline.has_input('attributes'),
    post_hook=[
        churnline.after_build("{{ churnline.validate_rows('attributes') }}"),
        churnline.after_build("{{ churnline.validate_unique_key(
            'attributes', ['customer_id', 'churnline_valid_from'],
            'Keep one version per customer and instant.',
            among='(churnline_valid_from = churnline_valid_to) is not true') }}"),
    ],
) }}

{% set profile = ref('stg_churnline__attributes_profile') %}
{% set demo_attributes = ref('demo_churnline__attributes') if churnline.is_demo() %}

{% set input = churnline.open_profiled_input('attributes', profile, default=demo_attributes) %}
{% set id = churnline.get_field(input, 'id') %}
{% set valid_from = churnline.get_field(input, 'valid_from') %}
{% set valid_to = churnline.get_field(input, 'valid_to') %}
{% set deleted = churnline.get_field(input, 'deleted') %}
{% set value = churnline.get_field(input, 'value') %}
{% set is_snapshot = churnline.find_column(input, 'dbt_scd_id').exists %}
{% set features = churnline.read_features(input) %}

with typed as (
    select
        *,
        {{ churnline.read_id(id) }} as customer_id,
        {{ churnline.read_time(valid_from) }} as valid_from,
        {{ churnline.read_time(valid_to) }} as valid_to,
        coalesce({{ churnline.read_boolean(deleted) }}, false) as is_deleted,
        {{ churnline.generate_row_number() }} as row_index,
        {{ churnline.read_value_and_segment(input) }}
    from {{ input.sql }}
),

-- A dbt snapshot dates a deleted and reinserted row by its old updated_at. That version repeats the valid_from of the
-- previous one, and any deletion record has valid_to < valid_from.
versions as (
    select
        *,
        lag(valid_to) over (
            partition by
                {% for feature in features if valid_to.exists and not is_snapshot %}
                    {{ feature.sql }},
                {% endfor %}
                customer_id, valid_from
            order by valid_to nulls last
        ) as deleted_at
    from typed
),

checked as (
    select
        customer_id,
        case
            when deleted_at >= valid_from and (deleted_at >= valid_to) is not true and year(deleted_at) < 9999
                then deleted_at
            else valid_from
        end as churnline_valid_from,
        if(is_deleted and valid_to < valid_from, valid_from, valid_to) as churnline_valid_to,
        is_deleted as churnline_is_deleted,
        churnline_value,
        churnline_segment,
        churnline_owner,
        {% for feature in features %}
            {{ feature.sql }} as {{ feature.name }},
        {% endfor %}
        case
            {{ churnline.when_no_id(id) }}
            {{ churnline.when_not_a_number(value, 'churnline_value') }}
            {{ churnline.when_not_a_time(valid_from, 'valid_from') }}
            {{ churnline.when_not_a_time(valid_to, 'valid_to', may_be_blank=true) }}
            when valid_to < valid_from and not is_deleted
                then {{ churnline.build_row_error(
                    valid_to,
                    'a version that ends before it starts',
                    'Correct the dates, or set the end date to null if the version is current.'
                ) }}
        end as churnline_problem
    from versions
    {{ 'order by row_index' if not churnline.is_spark() }}
)

select * from checked
where {{ churnline.is_row_retained('checked') }}
