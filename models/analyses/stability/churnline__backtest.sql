{{ config(enabled=churnline.fits_model()) }}

{% set weights = ref('int_churnline__bootstrap_weights') %}

with buckets as (
    select * from {{ ref('int_churnline__costs_by_bucket') }}
    where policy = {{ churnline.get_recommended_policy() }} and split = 'test'
),

ranking_metrics as (
    select * from {{ ref('int_churnline__ranking_metrics') }}
),

splits as (
    select * from {{ ref('int_churnline__split_sizes') }}
),

refitted as (
    select *, name as test_date from buckets
    where kind = 'backtest'
),

frozen as (
    select *, name as test_date from buckets
    where kind = 'kept'
),

paired as (
    select refitted.*, frozen.cutoff as kept_cutoff, frozen.total_cost - refitted.total_cost as extra_cost
    from refitted
    inner join frozen using (test_date, scenario, bucket)
),

intervals as (
    {{ churnline.compute_bootstrap_interval('paired', weights, by='scenario, test_date', amount='extra_cost') }}
),

costs as (
    select
        scenario,
        test_date,
        cutoff,
        kept_cutoff,
        sum(total_cost) / sum(customers) as cost_per_customer,
        sum(extra_cost) / sum(customers) as extra_cost_per_customer
    from paired
    group by all
),

metrics as (
    select ranking_metrics.*, splits.kind, splits.name
    from ranking_metrics
    inner join splits using (score_set, split)
    where split = 'test'
)

select
    costs.scenario,
    costs.test_date::date as prediction_date,
    refitted_metrics.scored_rows,
    refitted_metrics.churn_rate,
    refitted_metrics.mean_probability,
    refitted_metrics.roc_auc,
    refitted_metrics.average_precision,
    refitted_metrics.calibrated_brier_score,
    costs.cutoff,
    costs.cost_per_customer,
    (min(costs.test_date) over ())::date as kept_since,
    frozen_metrics.roc_auc as kept_roc_auc,
    costs.kept_cutoff,
    costs.extra_cost_per_customer,
    intervals.low as extra_cost_per_customer_low,
    intervals.high as extra_cost_per_customer_high
from costs
inner join intervals using (scenario, test_date)
inner join metrics as refitted_metrics on refitted_metrics.kind = 'backtest' and costs.test_date = refitted_metrics.name
inner join metrics as frozen_metrics on frozen_metrics.kind = 'kept' and costs.test_date = frozen_metrics.name
order by costs.scenario, prediction_date
