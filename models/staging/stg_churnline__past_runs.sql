{{ config(enabled=churnline.keeps_history()) }}

{% set campaign_rows = ref('stg_churnline__campaigns') if churnline.has_campaigns()
    else ref('stg_churnline__launches') if churnline.reads_launches() %}

-- depends_on: {{ ref('stg_churnline__settings') }}
with runs as (
    select
        if(format <= {{ churnline.get_history_format() }}, run_id, {{ churnline.build_error_expression(
            'The history contains a run for {}, which a newer churnline wrote. Upgrade to read it.', 'prediction_date'
        ) }}) as run_id,
        prediction_date,
        details ->> '$.settings.model_id' as model_id,
        (details ->> 'predicted_churn')::double as predicted_churn,
        (details ->> 'is_whole')::boolean as is_whole,
        from_json(details -> 'forecasts', '[{
            "scenario": "varchar", "cutoff": "double", "live_customers": "bigint", "contacts": "bigint",
            "holdouts": "bigint", "expected_saving": "double", "expected_saving_low": "double",
            "expected_saving_high": "double", "label_from": "date", "label_until": "date", "is_save_rate_assumed": "boolean"
        }]') as forecasts,
        from_json(details -> 'inputs', '[{
            "feature": "varchar", "mean": "double", "spread": "double", "filled_share": "double"
        }]') as inputs
    from {{ churnline.get_history_source() }}
    where details is not null
),

{% if campaign_rows %}
    -- A campaign of an earlier release has no run id, so it is matched to the latest run with the same list.
    unidentified_rows as (
        select
            *, count(*) over (partition by churnline_campaign) as campaign_size
        from {{ campaign_rows }}
        where churnline_is_launched and churnline_run_id is null
    ),

    matching_runs as (
        select lists.run_id, min(launches.churnline_campaign) as campaign
        from {{ churnline.get_history_source() }} as lists
        left join unidentified_rows as launches
            on
                lists.prediction_date = launches.prediction_date and lists.customer_id = launches.customer_id
                and lists.scenario = launches.churnline_list_scenario and lists.arm = launches.churnline_arm
        where lists.scenario is not null and lists.prediction_date in (select prediction_date from unidentified_rows)
        group by lists.run_id, lists.scenario
        having count(launches.customer_id) = count(*) and count(*) = min(launches.campaign_size)
    ),
{% endif %}

launched as (
    {% if campaign_rows %}
        select churnline_run_id as run_id from {{ campaign_rows }}
        union
        select max(run_id) as run_id from matching_runs
        group by campaign
    {% else %}
        select null::varchar as run_id
    {% endif %}
)

-- The run of record for a date is its first launched run, or else its latest run. A run_id is a timestamp.
select runs.*, launched.run_id is not null as is_launched
from runs
left join launched on runs.run_id = launched.run_id
qualify
    row_number() over (partition by runs.prediction_date order by launched.run_id asc nulls last, runs.run_id desc) = 1
