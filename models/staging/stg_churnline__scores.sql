{{ config(
    enabled=churnline.get_input_mode() == 'scores',
    post_hook=[
        churnline.after_build("{{ churnline.validate_rows('scores') }}"),
        churnline.after_build("{{ churnline.validate_retained_labels('scores') }}"),
        churnline.after_build("{{ churnline.validate_unique_key('scores', ['customer_id', 'prediction_date'],
            'Keep one score per customer, or add a date column and set prediction_date_column.') }}"),
    ],
) }}

{% set profile = ref('stg_churnline__scores_profile') %}

{% set input = churnline.open_profiled_input('scores', profile) %}
{% set id = churnline.get_field(input, 'id') %}
{% set date = churnline.get_field(input, 'date') %}
{% set score = churnline.get_field(input, 'score') %}
{% set label = churnline.get_field(input, 'label') %}
{% set split = churnline.get_field(input, 'split') %}
{% set renewal = churnline.get_field(input, 'renewal') %}
{% set value = churnline.get_field(input, 'value') %}
{% set challengers = [] %}
{% for name in churnline.get_list_setting('compare_columns') %}
    {% do challengers.append(churnline.get_field(input, 'score_' ~ loop.index)) %}
{% endfor %}
{#- Negate scores under higher_is_safer, since downstream models flag customers with score >= cutoff. #}
{% set sign = '0 - ' if churnline.is_setting_true('higher_is_safer') %}

with typed as (
    select
        *,
        {{ churnline.read_id_or_row_number(id) }} as customer_id,
        {{ churnline.read_date(date) }} as prediction_date,
        {{ sign }}{{ churnline.read_number(score) }} as score,
        {% for challenger in challengers %}
            {{ sign }}{{ churnline.read_number(challenger) }} as score_{{ loop.index }},
        {% endfor %}
        {{ churnline.read_label(label) }} as is_churned,
        {{ churnline.read_retained_label(label) }} as churnline_retained_label,
        {{ churnline.read_split(split) }} as split,
        {{ churnline.read_date(renewal) }} as churnline_renewal_on,
        {{ churnline.read_value_and_segment(input) }}
    from {{ input.sql }}
)

select
    customer_id,
    prediction_date,
    score,
    {% for challenger in challengers %}
        score_{{ loop.index }},
    {% endfor %}
    is_churned,
    churnline_retained_label,
    churnline_value,
    churnline_segment,
    churnline_owner,
    churnline_renewal_on,
    case
        when is_churned is null and (split is distinct from 'unused') then 'live'
        else coalesce(split, 'validation')
    end as split,
    case
        {{ churnline.when_no_id(id) }}
        {{ churnline.when_not_a_number(value, 'churnline_value') }}
        {{ churnline.when_not_a_time(date, 'prediction_date') }}
        {{ churnline.when_not_a_time(renewal, 'churnline_renewal_on', may_be_blank=true) }}
        {{ churnline.when_not_a_label(label) }}
        {{ churnline.when_not_a_split(split) }}
        {% for column in [score] + challengers %}
            -- Rows in the train and unused splits may have a missing score.
            when
                isfinite({{ 'score' if loop.first else 'score_' ~ loop.index0 }}) is not true
                and (split in ('train', 'unused') and {{ churnline.read_non_missing(column) }} is null) is not true
                then {{ churnline.build_row_error(
                    column,
                    'a score that is missing or not a finite number',
                    'Set a finite score, or remove the row.'
                ) }}
        {% endfor %}
    end as churnline_problem
from typed
