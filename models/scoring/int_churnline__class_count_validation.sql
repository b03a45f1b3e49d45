{{ config(enabled=churnline.prices_cutoffs()) }}

{% set folds = ref('int_churnline__folds') if churnline.fits_model() or churnline.has_dates() %}
{% set staged_scores = ref('stg_churnline__scores') if not churnline.fits_model() %}
{% set history = ref('int_churnline__history') if churnline.builds_cohorts() %}
{% set billing = ref('int_churnline__billing') if churnline.has_input('subscriptions') %}
{% set weights = ref('int_churnline__weights') if churnline.has_weights() %}
{% set input_mode = churnline.get_input_mode() %}

-- depends_on: {{ ref('stg_churnline__input_profiles') }}
with labels as (
    {% if churnline.fits_model() %}
        select split, is_churned, prediction_date, trains_test_model as is_training_row
        from {{ folds }}
    {% else %}
        select split, is_churned, prediction_date, false as is_training_row
        from ({{ churnline.add_weights(staged_scores, weights) }}) as supplied_scores
        where not was_contacted
    {% endif %}
),

counts as (
    select
        count(*) as all_rows,
        count(*) filter (where is_churned) as all_churners,
        count(*) filter (where split = 'validation' and is_churned) as churners,
        count(*) filter (where split = 'validation' and not is_churned) as non_churners,
        count(*) filter (where is_training_row and is_churned) as training_churners,
        count(*) filter (where is_training_row and not is_churned) as training_non_churners
    from labels
)

select
    case
        {% if churnline.has_dates() %}
            when churners + non_churners = 0 then {{ churnline.build_short_history_error(folds, billing) }}
        {% endif %}
        when least(churners, non_churners) < 10 then {{ churnline.build_error_expression(
            'Input {}{}: validation has {:,} churners and {:,} non-churners, and needs at least 10 of each to
            select a cutoff. Of all {:,} rows, {:,} are churners. {}',
            churnline.quote_literal(input_mode),
            churnline.quote_literal(
                '' if churnline.builds_cohorts() else ', column "' ~ churnline.get_setting('label_column') ~ '"'
            ),
            'churners', 'non_churners', 'all_rows', 'all_churners',
            churnline.quote_literal(
                'Supply more customers or history, or change label_days.' if churnline.builds_cohorts()
                else 'Supply more labelled rows, and check churned_value and any split column.'
            )
        ) }}
        when {{ churnline.fits_model() }} and least(training_churners, training_non_churners) < 10
            then {{ churnline.build_error_expression(
                'Input {}, column "{}": train has {:,} churners and {:,} non-churners, and needs at least 10
                of each to fit a model. Mark more rows as train, or drop the column.',
                churnline.quote_literal(input_mode),
                churnline.quote_literal(churnline.get_setting('split_column')),
                'training_churners', 'training_non_churners'
            ) }}
        else churners + non_churners
    end as validation_rows
from counts
{% if churnline.builds_cohorts() %}
    cross join {{ history }}
{% endif %}
