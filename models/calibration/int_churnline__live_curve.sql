{{ config(enabled=churnline.has_scores()) }}

{% if churnline.is_score_only() %}
    with stored_model as (
        select * from {{ ref('int_churnline__stored_model') }}
    ),

    live as (
        select max(prediction_date) - date '1970-01-01' as day from {{ ref('int_churnline__folds') }}
    ),

    -- The stored curve is for the season of the fit. seasonal_shifts has the change in log-odds for each week.
    season as (
        select
            coalesce(seasonal_shifts[1 + floor(live.day % 365.25 / 365.25 * len(seasonal_shifts))::integer], 0) as shift
        from stored_model
        cross join live
    ),

    steps as (
        select
            stored.* replace (if(shift = 0, probability, 1 / (1 + (1 / probability - 1) / exp(shift))) as probability)
        from (select unnest(live_curve, recursive := true) from stored_model) as stored
        cross join season
    )
{% else %}
    with steps as (
        select * from {{ ref('int_churnline__fitted_live_curve') }}
    )
{% endif %}

select
    cutoff,
    validation_cutoff,
    validation_rows,
    validation_probability,
    probability,
    error,
    running_reach,
    due_reach,
    overdue_reach,
    if(cutoff = min(cutoff) over (), '-infinity'::double, cutoff) as applies_from
from steps
