{{ config(enabled=churnline.keeps_history()) }}

{% set activity = ref('int_churnline__activity') if churnline.get_input_mode() == 'events' %}
{% set customers = ref('int_churnline__customers') if churnline.get_input_mode() == 'events' %}
{% set censoring = ref('int_churnline__event_censoring_date') if churnline.get_input_mode() == 'events' %}
{% set settings = ref('stg_churnline__settings') if churnline.get_input_mode() == 'events' %}
{% set campaigns = ref('stg_churnline__campaigns') if churnline.has_campaigns() %}
{% set find_outcomes = ref('int_churnline__find_outcomes') %}

with forecast as (
    select * from {{ ref('churnline__forecast') }}
),

past_rows as (
    select * from {{ ref('stg_churnline__past_rows') }}
),

runs as (
    select run_id, prediction_date, forecasts[1]['label_from'] as label_from, forecasts[1]['label_until'] as label_until
    from {{ ref('stg_churnline__past_runs') }}
    where prediction_date < (select coalesce(max(prediction_date), 'infinity') from forecast)
),

past_predictions as (  -- noqa: ST03
    select runs.*, customers.customer_id
    from (select distinct run_id, customer_id from past_rows) as customers
    inner join runs on customers.run_id = runs.run_id
    {% if churnline.get_input_mode() == 'events' %}
        -- Reference cohort, with a NULL run_id: customers of the latest closed label window, used to estimate the
        -- time until a non-churner returns.
        union all
        select distinct
            null as run_id,
            censoring.censoring_date - settings.label_days - settings.gap_days - 1 as prediction_date,
            censoring.censoring_date - settings.label_days as label_from,
            censoring.censoring_date as label_until,
            customers.customer_id
        from {{ activity }} as activity
        inner join {{ customers }} as customers on activity.customer_key = customers.customer_key
        cross join {{ censoring }} as censoring
        cross join {{ settings }} as settings
        where
            activity.is_activity and exists (select 1 from runs)
            and activity.event_on between prediction_date - settings.label_days and prediction_date - 1
            and customers.customer_key % (select 1 + count(*) // 25000 from {{ customers }}) = 0
    {% endif %}
),

outcomes as (
    select * replace (nullif(outcome, 'not_covered') as outcome)
    from {{ churnline.call_table_macro(find_outcomes, 'past_predictions') }}
)

{% if churnline.has_campaigns() %}
    -- Inverse probability weighting: contacted customers have weight 0, and their holdout represents them.
    select outcomes.*, coalesce(product(arms.arm_weight * arms.is_control::integer), 1) as weight
    from outcomes
    left join ({{ churnline.select_campaign_arms(campaigns) }}) as arms
        on
            outcomes.customer_id = arms.customer_id
            and coalesce(outcomes.label_from < arms.label_until and outcomes.label_until > arms.launched_on, true)
    group by all
{% else %}
    select *, 1::double as weight from outcomes
{% endif %}
