{{ config(enabled=churnline.has_refits()) }}

with refits as (
    select * from {{ ref('int_churnline__refit_scores') }}
),

folds as (
    select * from {{ ref('int_churnline__folds') }}
),

customers as (
    select * from {{ ref('int_churnline__customers') }}
),

refit_plan as (
    select * from {{ ref('int_churnline__refit_plan') }}
),

scores as (
    select refits.*, customers.customer_id, folds.prediction_date, folds.is_churned, folds.weight
    from refits
    inner join folds on refits.row_id = folds.row_id
    inner join customers on folds.customer_key = customers.customer_key
),

runs as (
    select distinct churnline_run as run, churnline_kind as kind, churnline_name as name
    from refit_plan
),

-- Maps each score set to the run whose scores it reads. The name of a backtest is its test date.
score_sets as (
    select kind, name, run from runs
    union all
    select 'kept' as kind, name, first(run) over (order by name) as first_run from runs
    where kind = 'backtest'
)

select
    score_sets.kind,
    score_sets.name,
    scores.split,
    scores.customer_id,
    scores.score,
    scores.is_churned,
    scores.weight
from score_sets
inner join scores on score_sets.run = scores.run
where scores.split = 'validation' or score_sets.kind = 'split' or scores.prediction_date::varchar = score_sets.name
