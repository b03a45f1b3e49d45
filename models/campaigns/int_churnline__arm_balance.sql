{{ config(enabled=churnline.has_campaigns()) }}

{% set campaigns = ref('stg_churnline__campaigns') %}
{% set features = churnline.list_feature_columns(campaigns) %}

with trial as (
    select * from {{ ref('int_churnline__trial_rows') }}
),

inputs as (
    select
        trial.*,
        {% for feature in features %}
            {{ churnline.cast_model_input(feature, 'campaign_rows') }}
                as {{ churnline.quote_identifier('feature ' ~ feature.name) }},
        {% endfor %}
        trial.probability as {{ churnline.quote_identifier('feature probability') }}
    from trial
    inner join {{ campaigns }} as campaign_rows on trial.row_id = campaign_rows.churnline_row_id
),

feature_values as (
    select
        arm,
        is_launched,
        is_treated,
        is_churned::integer as churned,
        is_treated::integer - treated_share as treated_residual,
        treated_share * (1 - treated_share) as assignment_variance,
        {{ churnline.unpivot_features(features + [{'name': 'probability', 'type': 'DOUBLE'}], prefix='feature ') }}
    from inputs
),

medians as (
    select feature, median(number) as median_value from feature_values
    group by feature
),

-- Covariate balance: under random assignment, no pre-treatment value is much more frequent in one arm.
value_groups as (
    select
        feature,
        arm,
        coalesce(text, if(number = 0, 'zero', sign(number - median_value)::varchar)) as value_group,
        count(*) as row_count,
        sum(churned) as churners,
        count(*) / sum(count(*)) over (partition by feature, arm) as share,
        bool_or(is_launched) as is_launched,
        count(distinct is_treated) = 2 and count(distinct churned) = 2 as has_both_arms_and_outcomes,
        coalesce(avg(churned) filter (where not is_treated), avg(churned)) as churn_rate,
        sum(treated_residual) as treated_residual,
        sum(assignment_variance) as assignment_variance
    from feature_values
    inner join medians using (feature)
    group by feature, arm, value_group
),

-- A post-treatment column has a value that occurs in only one arm or with only one outcome. Any other imbalanced
-- column may have determined assignment, and is a confounder if its groups differ in churn rate.
balance_tests as (
    select
        feature,
        count(value_group) > 0 as has_values,
        max(if(assignment_variance > 5, abs(treated_residual) / sqrt(assignment_variance), 0)) < 4.5 as is_balanced,
        max(if(assignment_variance > 5 and share >= 0.05, abs(treated_residual) / sqrt(assignment_variance), 0)) >= 4.5
        and bool_and(has_both_arms_and_outcomes or share < 0.05) and not bool_or(is_launched)
        and abs(sum(treated_residual * churn_rate)) > sqrt(sum(assignment_variance * churn_rate * (1 - churn_rate)))
            as is_confounder,
        -- Target leakage: an outcome column has a value that only churners have, whatever their arm.
        bool_or(row_count >= 30 and churners >= 0.99 * row_count) and sum(churners) < 0.8 * sum(row_count)
        and not bool_or(is_launched) as is_outcome
    from value_groups
    group by feature, arm
)

select
    if(not bool_or(is_confounder), feature, {{ churnline.build_error_expression(
        'Input campaigns, column "{}": its groups differ in both arm shares and churn rate, so an unstratified
        comparison of the arms would be confounded. If arms were randomized within strata, set strata_column to the
        column that contains them. If this column was recorded after contact, list it in exclude_columns.',
        'feature'
    ) }}) as feature,
    bool_and(is_balanced and not is_outcome) as is_balanced
from balance_tests
group by feature
having bool_or(has_values)
