{{ config(enabled=churnline.prices_cutoffs()) }}

{% set row_scores = ref('int_churnline__scores') %}

-- depends_on: {{ ref('int_churnline__class_count_validation') }}
with settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

dates as (
    select
        split,
        prediction_date,
        is_churned,
        count(*) as scored_rows,
        sum(weight) as weight,
        min(score) as lowest_score,
        max(score) as highest_score,
        count(customer_value) as valued_rows
    from {{ row_scores }}
    group by split, prediction_date, is_churned
),

-- Label windows overlap, so one churn event is counted on several prediction dates.
churner_duplication as (
    select count(*) / greatest(count(distinct customer_id), 1) as rows_per_churner
    from {{ row_scores }}
    where split = 'validation' and is_churned and prediction_date is not null
),

scores as (
    select
        min(lowest_score) as lowest_score,
        greatest(abs(min(lowest_score)), abs(max(highest_score))) as largest_score,
        min(lowest_score) >= 1 or max(highest_score) <= -1 as are_outside_unit_range,
        min(lowest_score) >= 0 and max(highest_score) <= 1 as are_probabilities,
        coalesce(sum(scored_rows) filter (where split = 'live'), 0)::bigint as live_rows,
        (sum(weight) filter (where split = 'validation'))::bigint as validation_rows,
        greatest(count(distinct prediction_date) filter (where split = 'live'), 1) as live_dates,
        max(prediction_date) filter (where split = 'live') as live_date,
        {% for class, is_in_class in {'churner': 'is_churned', 'non_churner': 'not is_churned'}.items() %}
            sum(weight) filter (where split = 'validation' and {{ is_in_class }})
            / sum(scored_rows) filter (where split = 'validation' and {{ is_in_class }}) as {{ class }}_weight,
        {% endfor %}
        list(distinct prediction_date) filter (where split = 'validation') as validation_days,
        list(distinct prediction_date) filter (where split = 'test') as test_days,
        coalesce(sum(valued_rows), 0) > 0 as has_values
    from dates
)

select
    scores.lowest_score,
    scores.are_probabilities,
    scores.has_values,
    scores.validation_rows,
    scores.live_rows,
    scores.live_date,
    scores.churner_weight,
    scores.non_churner_weight,
    greatest(churner_duplication.rows_per_churner, 1) as rows_per_churner,
    coalesce(scores.test_days, scores.validation_days) as reporting_dates,
    case
        -- A percentage beside probabilities, or a probability beside points.
        when
            scores.largest_score <= 1 and abs(settings.current_cutoff) > 1
            or scores.are_probabilities and settings.current_cutoff < 0
            or scores.are_outside_unit_range and settings.current_cutoff > 0 and settings.current_cutoff < 1
            then {{ churnline.build_error_expression(
                'Setting current_cutoff is {:g}, but the scores are {}. Set it on the same scale.',
                'settings.current_cutoff', "if(scores.are_outside_unit_range, 'all 1 or more', 'between 0 and 1')"
            ) }}
        when settings.current_cutoff is null then if(scores.are_probabilities, 0.5, null)
        else if(settings.higher_is_safer, 0 - settings.current_cutoff, settings.current_cutoff)
    end as current_cutoff,
    settings.current_cutoff is null and scores.are_probabilities as is_current_cutoff_assumed,
    -- max_flagged and budget apply per campaign, and validation may be the size of several campaigns.
    if(
        scores.live_rows > 0,
        scores.validation_rows * scores.live_dates / scores.live_rows,
        len(scores.validation_days)
    ) as campaigns_in_validation
from scores
cross join churner_duplication
cross join settings
