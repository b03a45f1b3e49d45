{{ config(enabled=churnline.keeps_history()) }}

{% set campaign_rows = ref('stg_churnline__campaigns') if churnline.has_campaigns() %}
{% set effects = ref('churnline__campaign_effects') if churnline.has_campaigns() %}

with forecasts as (
    select
        run_id, prediction_date, model_id, predicted_churn, is_launched,
        unnest(forecasts, recursive := true)  -- noqa: AL03
    from {{ ref('stg_churnline__past_runs') }}
),

lists as (
    select * from {{ ref('stg_churnline__past_rows') }}
),

outcomes as (
    select * from {{ ref('int_churnline__past_outcomes') }}
),

results as (
    select * from {{ ref('int_churnline__run_results') }}
),

-- The saving is linear in the churn probability, so substitute the observed outcome for it.
-- The weight of a holdout is reduced by 1, so that it counts only the contacts that it represents.
list_rows as (
    select
        run_id,
        lists.scenario,
        greatest(outcomes.weight - (lists.arm = 'holdout')::integer, 0) as weight,
        (lists.expected_saving + lists.outlay) / nullif(lists.probability, 0) as gain,
        if(outcomes.outcome = 'churned', gain, 0) - lists.outlay as saving,
        gain ** 2 * lists.probability * (1 - lists.probability) as variance
    from lists
    inner join outcomes using (run_id, customer_id)
    where lists.scenario is not null and outcomes.is_closed and outcomes.outcome is not null
),

savings as (
    select
        run_id,
        scenario,
        -- NULL if fewer than 20 weighted rows represent a larger list.
        if(count_if(weight > 0) < least(fsum(weight) - 1, 20), null, fsum(weight * saving))
        / nullif(fsum(weight), 0) as per_contact,
        sqrt(fsum(weight ** 2 * variance)) / nullif(fsum(weight), 0) as standard_error
    from list_rows
    group by run_id, scenario
),

launches as (
    {% if churnline.has_campaigns() %}
        select forecasts.run_id, forecasts.scenario, fsum(effects.net_saving) as net_saving
        from (
            select distinct churnline_campaign, churnline_run_id, churnline_list_scenario, prediction_date
            from {{ campaign_rows }}
        ) as launched
        inner join forecasts
            on
                launched.prediction_date = forecasts.prediction_date
                and launched.churnline_list_scenario = forecasts.scenario
                and coalesce(launched.churnline_run_id = forecasts.run_id, forecasts.is_launched)
        inner join {{ effects }} as effects on launched.churnline_campaign = effects.campaign
        group by all
    {% else %}
        select null::varchar as run_id, null::varchar as scenario, null::double as net_saving
    {% endif %}
)

select
    forecasts.prediction_date,
    forecasts.scenario,
    forecasts.run_id,
    forecasts.model_id,
    if(results.is_closed, 'closed', 'open') as status,
    forecasts.live_customers,
    forecasts.predicted_churn,
    if(results.is_closed, results.observed, null) as observed_churn,
    if(results.is_closed, results.standard_error, null) as observed_churn_error,
    if(results.is_closed, results.roc_auc, null) as roc_auc,
    forecasts.contacts,
    forecasts.expected_saving,
    forecasts.expected_saving_low,
    forecasts.expected_saving_high,
    if(results.is_closed, if(forecasts.contacts = 0, 0, forecasts.contacts * savings.per_contact), null)
        as realised_saving,
    if(results.is_closed, forecasts.contacts * savings.standard_error, null) as realised_saving_error,
    forecasts.is_save_rate_assumed,
    launches.net_saving as measured_saving,
    results.days_watched,
    results.expected as expected_so_far,
    results.observed as observed_so_far,
    results.roc_auc as roc_auc_so_far
from forecasts
inner join results on forecasts.run_id = results.run_id
left join savings on forecasts.run_id = savings.run_id and forecasts.scenario = savings.scenario
left join launches on forecasts.run_id = launches.run_id and forecasts.scenario = launches.scenario
order by forecasts.prediction_date, forecasts.scenario
