{{ config(enabled=churnline.is_evaluation_enabled()) }}

{% set settings = ref('stg_churnline__settings') %}
{% set convex_hull = ref('int_churnline__roc_convex_hull') if churnline.prices_cutoffs() %}
{% set score_summary = ref('int_churnline__score_summary') if churnline.prices_cutoffs() %}
{% set algorithms = ref('churnline__algorithms') if churnline.prices_cutoffs() and churnline.fits_model() %}
{% set stored_model = ref('int_churnline__stored_model') if churnline.is_score_only() %}
{% set live_scores = ref('int_churnline__live_scores') if stored_model %}
{% set folds = ref('int_churnline__folds') if churnline.has_dates() and churnline.fits_model() %}
{% set history = ref('int_churnline__history') if churnline.builds_cohorts() %}
{% set panel_origin = ref('stg_churnline__panel_origin') if churnline.get_input_mode() == 'panel' %}

with model as (
    {% if churnline.prices_cutoffs() %}
        select
            left(md5(string_agg(concat_ws(' ', cutoff, tp, fp), ',' order by tp + fp)), 12) as model_id,
            {% if churnline.fits_model() %}
                (select algorithm from {{ algorithms }} where is_chosen)
            {% else %}
                'supplied'
            {% endif %} as algorithm
        from {{ convex_hull }}
        where score_set = 'main' and split = 'validation'
    {% elif churnline.is_score_only() %}
        select model_id, algorithm from {{ stored_model }}
    {% else %}
        select null::varchar as model_id, null::varchar as algorithm
    {% endif %}
),

summary as (
    {% if churnline.prices_cutoffs() %}
        select current_cutoff, is_current_cutoff_assumed from {{ score_summary }}
    {% else %}
        select current_cutoff, false as is_current_cutoff_assumed from {{ settings }}
    {% endif %}
)

select
    '{{ run_started_at.strftime("%Y-%m-%d %H:%M:%S.%f") }}'::timestamp as built_at,
    {{ churnline.quote_literal(var('churnline__version')) }} as version,
    '{{ churnline.list_inputs() | join(", ") }}' as inputs,
    {{ churnline.is_demo() }} as is_simulated,
    model.model_id,
    model.algorithm as chosen_algorithm,
    summary.is_current_cutoff_assumed,
    {% if churnline.has_dates() and churnline.fits_model() %}
        (
            select max(closes_on) filter (where trains_test_model) <= min(prediction_date) filter (where split = 'test')
            from {{ folds }}
        ) is true
    {% else %}
        false
    {% endif %} as is_forward_test,
    {% if stored_model %}
        coalesce(
            (select max(prediction_date) from {{ live_scores }}) < (select out_of_sample_from from {{ stored_model }}),
            false
        )
    {% else %}
        false
    {% endif %} as is_in_sample,
    settings.* exclude (needs_test_model) replace (
        {% if churnline.builds_cohorts() %}
            (select complete_before from {{ history }}) as complete_before,
        {% elif churnline.get_input_mode() == 'panel' %}
            coalesce(
                (select (origin ->> 'complete_before')::date from {{ panel_origin }}),
                settings.complete_before
            ) as complete_before,
        {% endif %}
        summary.current_cutoff as current_cutoff
    )
from {{ settings }} as settings
cross join summary
cross join model
