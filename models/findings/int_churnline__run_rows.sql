{{ config(
    materialized='view', enabled=churnline.keeps_history(), post_hook='{{ churnline.append_run_to_history() }}'
) }}

{% set run_info = ref('churnline__run_info') %}
{% set selected_contacts = ref('int_churnline__selected_contacts') %}

-- depends_on: {{ ref('churnline__contact_list') }}
-- depends_on: {{ ref('churnline__findings') }}
with live as (
    select * from {{ ref('int_churnline__live_customers') }}
),

settings as (
    select * from {{ run_info }}
),

inputs as (
    select * from {{ ref('int_churnline__live_profile') }}
),

list_forecasts as (
    select * from {{ ref('churnline__forecast') }}
),

forecasts as (
    select
        *,
        scenario in (select scenario from {{ selected_contacts }} where not is_measured) as is_save_rate_assumed
    from list_forecasts
),

run as (
    select
        {{ churnline.get_history_format() }} as format,
        {{ churnline.select_run_id(run_info) }} as run_id,
        max(list_date) as prediction_date,
        count(*) as customers,
        count(*) <= 25000 as is_whole,
        favg(probability) as predicted_churn
    from live
    having count(*) > 0 and not (select is_in_sample from {{ run_info }})
),

-- Later runs look up the outcomes of the is_sampled rows. Sampling by tie_break_hash keeps the sample stable across
-- runs.
customers as (
    select
        live.customer_id, null as scenario, live.score, live.probability,
        null as offer, null as arm, null as expected_saving, null as outlay,
        run.is_whole or live.tie_break_hash / 2 ** 64 < 10000 / run.customers as is_sampled
    from live
    cross join run
    union all
    select
        listed.customer_id, listed.scenario, listed.score, listed.probability,
        listed.offer, listed.arm, listed.saving, listed.unit_spend,
        run.is_whole or listed.tie_break_hash / 2 ** 64 < 5000 / (forecasts.contacts + forecasts.holdouts) as is_sampled
    from {{ selected_contacts }} as listed
    inner join forecasts on listed.scenario = forecasts.scenario
    cross join run
),

-- A relation name used as an expression is a struct of the whole row.
run_rows as (
    select
        null as customer_id, null as scenario, null as score, null as probability,
        null as offer, null as arm, null as expected_saving, null as outlay, false as is_sampled,
        to_json({
            'settings': (select settings from settings),
            'forecasts': (select list(forecasts order by scenario) from forecasts),
            'inputs': (select list(inputs order by feature) from inputs),
            'predicted_churn': predicted_churn,
            'is_whole': is_whole
        })::varchar as details
    from run
    union all
    select *, null as details from customers
)

select run.format, run.run_id, run.prediction_date, run_rows.* from run_rows
cross join run
order by run_rows.details is null, not run_rows.is_sampled
