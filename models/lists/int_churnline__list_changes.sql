{{ config(enabled=churnline.keeps_history()) }}

{% set runs, contacts = ref('stg_churnline__past_runs'), ref('int_churnline__selected_contacts') %}

with previous_run as (
    select max_by(run_id, prediction_date) as run_id from {{ runs }}
    where prediction_date < (select max(list_date) from {{ contacts }})
),

previous_rows as (
    select customer_id, scenario, probability from {{ churnline.get_history_source() }}
    where run_id = (select run_id from previous_run)
)

select
    contacts.scenario,
    contacts.customer_id,
    previous_list.customer_id is null as is_new,
    coalesce(
        contacts.probability >= greatest(1.5 * previous_scores.probability, previous_scores.probability + 0.1), false
    ) as has_risen
from {{ contacts }} as contacts
left join previous_rows as previous_list
    on contacts.scenario = previous_list.scenario and contacts.customer_id = previous_list.customer_id
left join (select * from previous_rows where scenario is null) as previous_scores
    on contacts.customer_id = previous_scores.customer_id
where (select run_id is not null from previous_run)
