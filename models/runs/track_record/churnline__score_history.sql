{{ config(materialized='view', enabled=churnline.keeps_history()) }}

{% set run_info = ref('churnline__run_info') %}
{% set find_outcomes = ref('int_churnline__find_outcomes') %}
{% set runs = ref('stg_churnline__past_runs') %}
{% set sampled_rows = ref('stg_churnline__past_rows') %}
{#- Staging holds only a sample of a large run, so read the history source if any run is not is_whole. #}
{% set has_sampled_runs = churnline.fetch_first_row('select 1 from ' ~ runs ~ ' where not is_whole') %}

with forecast as (
    select * from {{ ref('churnline__forecast') }}
),

live as (
    select * from {{ ref('int_churnline__live_customers') }}
),

past_predictions as (  -- noqa: ST03
    select
        runs.run_id,
        runs.prediction_date,
        scores.customer_id,
        scores.score,
        scores.probability,
        runs.forecasts[1]['label_from'] as label_from,
        runs.forecasts[1]['label_until'] as label_until
    from {{ churnline.get_history_source() if has_sampled_runs else sampled_rows }} as scores
    inner join {{ runs }} as runs on scores.run_id = runs.run_id
    where
        scores.scenario is null and scores.customer_id is not null
        and runs.prediction_date is distinct from (select max(prediction_date) from forecast)
),

outcomes as (
    select * from {{ churnline.call_table_macro(find_outcomes, 'past_predictions') }}
)

select
    run_id,
    prediction_date,
    customer_id,
    score,
    probability,
    case when is_closed then outcome end as outcome,
    case when is_closed then outcome = 'churned' end as is_churned
from outcomes

union all

select
    {{ churnline.select_run_id(run_info) }} as run_id, list_date, customer_id, score, probability,
    null as outcome, null as is_churned
from live
