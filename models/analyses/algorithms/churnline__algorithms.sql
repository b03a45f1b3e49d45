{{ config(enabled=churnline.fits_model()) }}

with counts as (
    select * from {{ ref('int_churnline__candidate_counts') }}
),

candidates as (
    select * from {{ ref('int_churnline__candidate_scores') }}
),

scenarios as (
    select * from {{ ref('churnline__scenarios') }}
),

metrics as (
    {{ churnline.compute_ranking_metrics('counts', by='algorithm, resampling') }}
),

fold_scores as (
    select candidates.* from candidates
    {{ churnline.repeat_by_weight('candidates') }}
    where candidates.split = 'validation'
),

fold_counts as (
    {{ churnline.count_confusions('fold_scores', by='algorithm, resampling, is_chosen, fold') }}
),

fold_metrics as (
    {{ churnline.compute_ranking_metrics('fold_counts', by='algorithm, resampling, is_chosen, fold') }}
),

fold_statistics as (
    select
        algorithm,
        resampling,
        is_chosen,
        avg(average_precision) as average_precision_mean,
        stddev(average_precision) as average_precision_spread
    from fold_metrics
    group by all
),

-- Count only misclassification cost, in units of one false positive, so that fixed costs and gains entered as
-- negative costs do not distort the ratio.
by_scenario as (
    select
        counts.algorithm,
        counts.resampling,
        min(counts.fp + scenarios.cost_ratio * (counts.churners - counts.tp))
        / min(least(counts.non_churners, scenarios.cost_ratio * counts.churners)) as relative_cost
    from counts
    inner join scenarios on scenarios.cost_ratio > 0
    group by counts.algorithm, counts.resampling, scenarios.scenario
),

costs as (
    select algorithm, resampling, round(avg(relative_cost), 12) as relative_cost
    from by_scenario
    group by all
)

select
    algorithm,
    resampling,
    fold_statistics.is_chosen,
    costs.relative_cost,
    metrics.roc_auc,
    metrics.average_precision,
    metrics.top_decile_lift,
    fold_statistics.average_precision_mean,
    fold_statistics.average_precision_spread
from metrics
inner join fold_statistics using (algorithm, resampling)
left join costs using (algorithm, resampling)
order by fold_statistics.is_chosen desc, costs.relative_cost asc, algorithm asc
