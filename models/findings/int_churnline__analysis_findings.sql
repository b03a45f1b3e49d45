{{ config(enabled=churnline.fits_model()) }}

{% set backtest = ref('churnline__backtest') %}
{% set survival_fits = ref('int_churnline__survival_fits') if churnline.is_analysis_enabled('survival') %}
{% set survival_models = ref('churnline__survival_models') if churnline.is_analysis_enabled('survival') %}

with settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

latest as (
    select * from {{ backtest }}
    qualify prediction_date = max(prediction_date) over ()
),

quality as (
    select
        max_by(roc_auc, prediction_date) as latest_auc,
        avg(roc_auc) filter (where prediction_date < (select max(prediction_date) from latest)) as earlier_auc,
        max_by(scored_rows * least(churn_rate, 1 - churn_rate), prediction_date) as minority_class_rows
    from {{ backtest }}
)

select {{ churnline.select_finding(
    'old_model_decays', "'backtest'",
    scenarios="string_agg(scenario, ', ' order by scenario)",
) }}
from latest
where extra_cost_per_customer_low > 0
group by prediction_date, kept_since

union all

select {{ churnline.select_finding('ranking_decays', "'backtest'") }}
from quality
-- The standard error of an AUC is below 0.35 / sqrt(minority_class_rows).
where earlier_auc - latest_auc > greatest(0.03, 0.7 / sqrt(minority_class_rows))

union all

select {{ churnline.select_finding('not_a_forward_test', 'split_date_column') }}
from settings
where split_date_column is not null

{% if churnline.is_analysis_enabled('survival') %}
    union all

    select {{ churnline.select_finding(
        'tells_the_time', "'survival'", columns="string_agg(feature, ', ' order by feature)"
    ) }}
    from {{ survival_fits }}
    where measure = 'left_out'
    having count(*) > 0
{% endif %}

{% for analysis, relation, needs in [
    ('backtest', backtest, 'dates, and 50 churners whose labels had closed by one of them'),
    ('survival', survival_models,
        'the extra churnline[survival], 10 churners, and events, subscriptions or a duration_column'),
] if churnline.is_analysis_enabled(analysis) %}
    union all

    select {{ churnline.select_finding(
        'analysis_not_run', churnline.quote_literal(analysis),
        analysis=churnline.quote_literal(analysis),
        needs=churnline.quote_literal(needs),
    ) }}
    where not exists (select 1 from {{ relation }})
{% endfor %}
