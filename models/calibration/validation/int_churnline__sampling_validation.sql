{{ config(enabled=churnline.prices_cutoffs()) }}

{% set input_mode = churnline.get_input_mode() %}
{% set panel_origin = ref('stg_churnline__panel_origin') if input_mode == 'panel' %}

-- depends_on: {{ ref('int_churnline__leakage_validation') }}
{% if churnline.fits_model() %}
-- depends_on: {{ ref('int_churnline__skew_validation') }}
{% endif %}
with statistics as (
    select * from {{ ref('int_churnline__score_statistics') }}
),

score_summary as (
    select * from {{ ref('int_churnline__score_summary') }}
),

-- Under prior probability shift (same class-conditional distributions, different base rate), the live mean is a
-- mixture of the two class means, weighted by the true churn rate. A lower-risk live population can look the same.
implied as (
    select
        *,
        if(mean_of_churners > mean_of_non_churners + 0.005, mean_of_churners - mean_of_non_churners, null)
            as separation,
        (live_mean - mean_of_non_churners) / separation as implied_rate,
        sqrt(live_variance / live_rows + live_variance / labelled_rows) / separation as implied_error,
        live_rows >= 50
        and implied_rate < least(0.7 * churn_rate, churn_rate - 4 * implied_error) as is_live_rate_lower,
        abs(churn_rate - 0.5) < 0.01 + 0.5 / sqrt(labelled_rows) as is_balanced,
        list_min([abs(churn_rate - share) for share in [1 / 3, 0.3, 0.25, 0.2]]) * labelled_rows < 1 as is_round_rate,
        -- Supplied probabilities may be calibrated for live rows, yet far below the labelled churn rate.
        {{ input_mode == 'scores' }} and (select are_probabilities from score_summary)
        and mean_score < 0.75 * churn_rate
        and abs(implied_rate - live_mean_score) < 0.25 * live_mean_score + 2 * implied_error as matches_supplied_scores
    from statistics
),

checks as (
    select
        *,
        {% if input_mode == 'panel' %}
            (select origin is null from {{ panel_origin }}) and
        {% endif %}
        {{ not churnline.builds_cohorts() and not churnline.has_churn_rate() }} as may_be_sampled
    from implied
)

select
    churn_rate,
    coalesce(may_be_sampled and (
        is_balanced and labelled_rows >= 200 and not coalesce(implied_rate > 0.4 and live_rows >= 200, false)
        or is_live_rate_lower and churn_rate >= 0.25 and implied_rate > 2 * implied_error
    ), false) as may_be_oversampled,
    case
        when may_be_sampled and is_live_rate_lower and (churn_rate >= 0.4 or is_round_rate or matches_supplied_scores)
            then {{ churnline.build_error_expression(
                'Input {}: {:.1f}% of the labelled rows churned, yet the live scores imply a much lower churn rate.
                If churners were oversampled or the classes balanced, every probability would be too high.
                Set churn_rate to the true base rate, from your own records. Use {:.3f} only if the rows were not
                sampled.',
                churnline.quote_literal(input_mode), '100 * churn_rate', 'churn_rate'
            ) }}
        else labelled_rows
    end as labelled_rows
from checks
