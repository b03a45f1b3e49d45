{{ config(enabled=churnline.prices_cutoffs()) }}

{% set feature_columns = ref('churnline__feature_columns') if churnline.fits_model() %}
{% set score_column = churnline.get_setting('score_column') %}
{% set checks_scores = not churnline.has_features() and not churnline.is_listed(score_column, 'keep_columns') %}

{% if not churnline.has_features() %}
-- depends_on: {{ ref('int_churnline__direction_validation') }}
{% endif %}
with statistics as (
    select * from {{ ref('int_churnline__score_statistics') }}
),

checks as (
    select
        *,
        -- The share of churners that the live scores imply, as a mixture of the two labelled classes.
        (live_mean - mean_of_non_churners) / (mean_of_churners - mean_of_non_churners) as implied_rate,
        sqrt(live_variance / live_rows) / (mean_of_churners - mean_of_non_churners) as implied_rate_error,
        coalesce(live_rows >= 50 and (
            auc >= 0.95 and live_mean > 0.9 and churn_rate < 0.5
            or live_rows * churn_rate >= 10 and (
                auc >= 0.95 and live_mean < 0.25 * churn_rate
                or auc >= 0.9 and implied_rate + 2 * implied_rate_error < 0.2 * churn_rate
            )
        ), false) as is_contradicted,
        {% if churnline.fits_model() %}
            (
                select array_to_string(min(feature, 12), ', ') from {{ feature_columns }}
                where is_used and solo_auc is not null
            )
        {% else %}
            null
        {% endif %} as user_feature_names
    from statistics
)

select
    auc,
    live_rows,
    is_contradicted,
    case
        when is_contradicted and user_feature_names is not null and {{ not churnline.get_list_setting('keep_columns') }}
            then {{ churnline.build_error_expression(
                'The model has an AUC of {:.3f} on labelled rows, of which {:.1f}% churned, yet it predicts {:.1f}%
                churn for live customers. Some columns have target leakage, such as a start date and a tenure
                that stops at churn. List those that change at churn in exclude_columns, or list all in
                keep_columns if none does. If churners were oversampled, set churn_rate. The columns include: {}.',
                'auc', '100 * churn_rate', '100 * live_mean', 'user_feature_names'
            ) }}
        when is_contradicted and {{ checks_scores }}
            then {{ churnline.build_error_expression(
                'Input scores, column "{}" has an AUC of {:.3f} on labelled rows, of which {:.1f}% churned, yet it
                implies {:.1f}% churn for live customers. The model was fitted on those rows, or has target leakage.
                Supply held-out scores. If churners were oversampled, set churn_rate. If live customers really
                differ, list the column in keep_columns.',
                churnline.quote_literal(score_column), 'auc', '100 * churn_rate', '100 * live_mean'
            ) }}
        else labelled_rows
    end as labelled_rows
from checks
