{{ config(enabled=churnline.prices_cutoffs()) }}

{% set score_summary = ref('int_churnline__score_summary') %}

with metrics as (
    select * from {{ ref('churnline__model_metrics') }}
),

sampling_validation as (
    select * from {{ ref('int_churnline__sampling_validation') }}
),

leakage_validation as (
    select * from {{ ref('int_churnline__leakage_validation') }}
)

select {{ churnline.select_finding('no_test_split', "'validation'") }}
from metrics
where is_reporting_split and split = 'validation'

union all

select {{ churnline.select_finding('thin_test_split', "'test'", non_churners='scored_rows - churners') }}
from metrics
where split = 'test' and least(churners, scored_rows - churners) < 10

union all

select {{ churnline.select_finding('scores_rank_poorly', "'validation'") }}
from metrics
where split = 'validation' and roc_auc <= 0.5

union all

select {{ churnline.select_finding('may_be_oversampled', "'churn_rate'") }}
from sampling_validation
where may_be_oversampled

union all

select {{ churnline.select_finding(
    'nearly_perfect', "'validation'",
    contradiction="if(is_contradicted, ', and live customers look unlike the labelled ones', '')",
    how="' with exclude_columns'" if churnline.fits_model() else "''",
) }}
from leakage_validation
where is_contradicted or auc >= 0.995 and live_rows < 50 and labelled_rows >= 200

union all

select {{ churnline.select_finding(
    'rows_reweighted', "'churn_rate'",
    class="if(non_churner_weight > churner_weight, 'non-churner', 'churner')",
    times='greatest(non_churner_weight, churner_weight)',
) }}
from {{ score_summary }}
where {{ churnline.has_churn_rate() }}
