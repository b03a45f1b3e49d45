{{ config(enabled=churnline.keeps_history()) }}

select run_id, prediction_date, customer_id, scenario, score, probability, arm, expected_saving, outlay
from {{ churnline.get_history_source() }}
where is_sampled and run_id in (select run_id from {{ ref('stg_churnline__past_runs') }})
