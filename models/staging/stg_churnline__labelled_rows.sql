{% set name = churnline.get_input_mode() or 'customers' %}
{% set advice = 'Keep one row per customer' ~ (
    ' and date.' if name == 'panel' else '. For several dated rows per customer, use the input panel.'
) %}

{{ config(
    enabled=churnline.get_input_mode() in ['customers', 'panel'],
    post_hook=[
        churnline.after_build("{{ churnline.validate_rows('" ~ name ~ "') }}"),
        churnline.after_build("{{ churnline.validate_retained_labels('" ~ name ~ "') }}"),
        churnline.after_build(
            "{{ churnline.validate_unique_key('" ~ name ~ "', ['customer_id', 'prediction_date'], '" ~ advice ~ "') }}"
        ),
    ],
) }}

{% set profile = ref('stg_churnline__labelled_rows_profile') %}

{% set input = churnline.open_profiled_input('panel' if name == 'panel' else 'customers', profile) %}
{% set id = churnline.get_field(input, 'id') %}
{% set date = churnline.get_field(input, 'date') %}
{% set label = churnline.get_field(input, 'label') %}
{% set split = churnline.get_field(input, 'split') %}
{% set split_date = churnline.get_field(input, 'split_date') %}
{% set duration = churnline.get_field(input, 'duration') %}
{% set renewal = churnline.get_field(input, 'renewal') %}
{% set value = churnline.get_field(input, 'value') %}
{% set has_origin = churnline.get_field(input, 'origin').exists %}

with typed as (
    select
        *,
        ({{ churnline.read_id_or_row_number(id) }})::varchar as customer_id,
        {{ churnline.read_date(date) }} as prediction_date,
        {{ churnline.read_boolean(label) if has_origin else churnline.read_label(label) }} as is_churned,
        {{ 'null::varchar' if has_origin else churnline.read_retained_label(label) }} as churnline_retained_label,
        {{ churnline.read_split(split) }} as split,
        {{ churnline.read_date(split_date) }} as split_date,
        {{ churnline.read_number(duration) }} as duration,
        {% for column, type in {
            'status': 'varchar', 'closes_on': 'date', 'has_ended': 'boolean', 'renewal_state': 'varchar',
            'mrr': 'double', 'lost_share': 'double', 'churn_known_on': 'date',
        }.items() %}
            {{ churnline.find_column(input, 'churnline_' ~ column if has_origin else none).sql }}::{{ type }}
                as churnline_{{ column }},
        {% endfor %}
        {{ churnline.read_date(renewal) }} as churnline_renewal_on,
        {{ churnline.read_value_and_segment(input) }}
    from {{ input.sql }}
)

select
    customer_id,
    prediction_date,
    is_churned,
    split,
    split_date as churnline_split_date,
    duration * {{ {'months': 365 / 12, 'years': 365}.get(churnline.get_setting('duration_unit'), 1) }}
        as churnline_duration_days,
    churnline_retained_label,
    churnline_status,
    churnline_closes_on,
    churnline_has_ended,
    churnline_renewal_state,
    churnline_mrr,
    churnline_lost_share,
    churnline_churn_known_on,
    churnline_value,
    churnline_segment,
    churnline_owner,
    churnline_renewal_on,
    {% for feature in churnline.read_features(input) %}
        {{ feature.sql }} as {{ feature.name }},
    {% endfor %}
    case
        {{ churnline.when_no_id(id) }}
        {{ churnline.when_not_a_number(value, 'churnline_value') }}
        {{ churnline.when_not_a_time(date, 'prediction_date') }}
        {{ churnline.when_not_a_time(split_date, 'split_date') }}
        when {{ duration.exists }} and (isfinite(duration) and duration >= 0) is not true
            then {{ churnline.build_row_error(duration, 'no duration', 'Set it to a number >= 0 on every row.') }}
        {{ churnline.when_not_a_time(renewal, 'churnline_renewal_on', may_be_blank=true) }}
        {{ churnline.when_not_a_label(label) }}
        {{ churnline.when_not_a_split(split) }}
    end as churnline_problem
from typed
