{{ config(enabled=churnline.keeps_history()) }}

{% set past_runs = ref('stg_churnline__past_runs') %}
{% set forecast = ref('churnline__forecast') %}

with run_results as (
    select * from {{ ref('int_churnline__run_results') }}
),

track_record as (
    select * from {{ ref('churnline__track_record') }}
),

list_changes as (
    select * from {{ ref('int_churnline__list_changes') }}
),

run_info as (
    select * from {{ ref('churnline__run_info') }}
),

live_profile as (
    select * from {{ ref('int_churnline__live_profile') }}
),

runs as (
    select
        *,
        abs(observed - expected) > greatest(3 * standard_error, 0.15 * least(expected, 1 - expected))
            as is_miscalibrated,
        if(observed > expected, 'more', 'less') as more_or_less,
        -- The standard error of an AUC is below 0.35 / sqrt(minority_class_rows).
        max(if(is_closed, roc_auc - 0.35 / sqrt(minority_class_rows), null)) over (partition by model_id) - roc_auc
        > greatest(0.03, 0.7 / sqrt(minority_class_rows)) as has_auc_decay
    from run_results
    inner join {{ past_runs }} using (run_id)
    where observed is not null
),

-- The latest closed run, and the latest open run with at least 21 days observed.
latest as (
    select * from runs
    where is_closed or days_watched >= 21
    qualify prediction_date = max(prediction_date) over (partition by is_closed)
),

forecast_checks as (
    select
        *,
        realised_saving not between
        expected_saving_low - 2 * realised_saving_error and expected_saving_high + 2 * realised_saving_error
            as has_missed
    from track_record
    where realised_saving is not null
),

last_run as (
    select * from {{ past_runs }}
    where prediction_date < (select max(prediction_date) from {{ forecast }})
    qualify prediction_date = max(prediction_date) over ()
),

changes as (
    select scenario, avg((not is_new)::integer) as kept_share from list_changes
    group by scenario
)

select {{ churnline.select_finding(
    'churn_shifted', 'more_or_less',
    runs='count(*)', first='min(prediction_date)', last='max(prediction_date)',
    observed='avg(observed)', expected='avg(expected)',
) }}
from runs
where is_closed and is_miscalibrated
group by more_or_less

union all

select {{ churnline.select_finding(
    'forecast_missed', 'scenario',
    missed='count_if(has_missed)::bigint', closed='count(*)', last='max(prediction_date)',
    expected='max_by(expected_saving, prediction_date)', realised='max_by(realised_saving, prediction_date)',
) }}
from forecast_checks
group by scenario
having max_by(has_missed, prediction_date)

union all

select {{ churnline.select_finding(
    'open_run_is_off', 'prediction_date',
    roc_auc='coalesce(roc_auc, 0.5)',
    have="'have not returned'" if churnline.get_input_mode() == 'events' else "'have churned'",
) }}
from latest
where
    not is_closed and (
        is_miscalibrated and abs(observed - expected) > 0.25 * least(expected, 1 - expected)
        or minority_class_rows >= 50 and roc_auc < 0.53
        and exists (select 1 from runs where is_closed and roc_auc > 0.6)
    )

union all

select {{ churnline.select_finding(
    'refit_would_pay', 'model_id',
    last='max(prediction_date)',
    fault="if(bool_or(is_miscalibrated), 'misestimated the churn rate', 'ranked customers worse than before')",
) }}
from latest
where
    {{ churnline.is_score_only() }} and model_id = (select model_id from run_info)
    and (is_miscalibrated or is_closed and has_auc_decay)
group by model_id

union all

select {{ churnline.select_finding(
    'since_last_run', 'today.scenario',
    scenario='today.scenario', last='previous.prediction_date', contacts='today.contacts', were='previous.contacts',
    kept_share='coalesce(changes.kept_share, 0)',
    cutoffs="if(
        abs(previous.cutoff - today.cutoff) > 1e-3 * abs(today.cutoff),
        format(' Its cutoff went from {:.4g} to {:.4g}.', previous.cutoff, today.cutoff), ''
    )",
) }}
from {{ forecast }} as today
inner join (select prediction_date, unnest(forecasts, recursive := true) from last_run) as previous  -- noqa: AL03
    on today.scenario = previous.scenario
left join changes on today.scenario = changes.scenario
where today.contacts + previous.contacts > 0
qualify row_number() over (order by today.contact_by = 'plan' desc, today.expected_saving desc, today.scenario asc) <= 3

union all

(
    select {{ churnline.select_finding(
        'input_moved', 'today.feature',
        feature='today.feature', last='previous.prediction_date',
        change="if(
            abs(today.filled_share - previous.filled_share) > 0.15,
            format('is filled for {:.0f}%, against {:.0f}%', 100 * today.filled_share, 100 * previous.filled_share),
            'has a mean of ' || " ~ churnline.format_money('today.mean') ~ "
            || ', against ' || " ~ churnline.format_money('previous.mean') ~ "
        )",
    ) }}
    from live_profile as today
    inner join (select prediction_date, unnest(inputs, recursive := true) from last_run) as previous  -- noqa: AL03
        on today.feature = previous.feature
    where
        abs(today.filled_share - previous.filled_share) > 0.15
        or abs(today.mean - previous.mean) > 0.3 * greatest(today.spread, previous.spread) + 1e-9
    order by abs(today.mean - previous.mean) / (today.spread + previous.spread) desc nulls first, today.feature asc
    limit 5
)
