{{ config(enabled=churnline.keeps_history()) }}

{% set input_mode = churnline.get_input_mode() %}
{% set censoring = ref('int_churnline__event_censoring_date') if input_mode == 'events' %}
{% set history = ref('int_churnline__history') if input_mode == 'subscriptions' %}
{% set billing = ref('int_churnline__billing') if input_mode == 'subscriptions' %}

with outcomes as (
    select * from {{ ref('int_churnline__past_outcomes') }}
),

scores as (
    select * from {{ ref('stg_churnline__past_rows') }}
),

windows as (
    select
        run_id,
        label_from,
        label_until - label_from as label_days,
        -- Require 95% of the outcomes, since the earliest supplied ones are a biased sample.
        avg(is_closed::integer) >= 0.95 as is_closed,
        {% if input_mode == 'subscriptions' %}
            -- With a common billing day, churn occurs in monthly batches, so round down to multiples of 31 days.
            any_value(complete_before) - {{ churnline.get_setting('grace_days') | int }} - label_from as days_known,
            days_known - if(bool_or(has_billing_day), days_known % 31, 0) as days
        {% elif input_mode == 'events' %}
            (select censoring_date from {{ censoring }}) - label_from as days
        {% else %}
            0 as days
        {% endif %}
    from outcomes
    {% if input_mode == 'subscriptions' %}
        cross join {{ history }}
        cross join {{ billing }}
    {% endif %}
    where run_id is not null
    group by run_id, label_from, label_until
),

observation as (
    select
        run_id,
        is_closed,
        label_days,
        if(is_closed, label_days, least(greatest(days, 0), label_days))::integer as days_watched,
        label_from + days_watched as censoring_date,
        (
            select avg((settled_on - label_from >= days_watched)::integer) from outcomes
            where outcomes.run_id is null and outcome = 'stayed'
        ) as inactive_non_churner_share
    from windows
),

-- In events mode, an open window shows only which customers have not yet returned.
customers as (
    select
        run_id,
        scores.score,
        outcomes.weight,
        case
            when observation.is_closed then outcomes.outcome = 'churned'
            when {{ input_mode == 'events' }} then coalesce(outcomes.settled_on >= observation.censoring_date, true)
            else coalesce(outcomes.outcome = 'churned' and outcomes.settled_on < observation.censoring_date, false)
        end::integer as observed,
        case
            when observation.is_closed then scores.probability
            when {{ input_mode == 'events' }}
                then scores.probability + (1 - scores.probability) * observation.inactive_non_churner_share
            else 1 - (1 - scores.probability) ** (observation.days_watched / observation.label_days)
        end as expected
    from scores
    inner join outcomes using (run_id, customer_id)
    inner join observation using (run_id)
    where scores.scenario is null and outcomes.outcome is not null and observation.days_watched > 0
),

steps as (
    select
        run_id,
        fsum(weight * observed) as churners,
        fsum(weight * (1 - observed)) as non_churners,
        sum(non_churners) over (partition by run_id order by score) - non_churners / 2 as non_churners_below,
        fsum(weight * expected) as expected,
        fsum(weight ** 2 * expected * (1 - expected)) as variance
    from customers
    group by run_id, score
)

select
    observation.run_id,
    observation.is_closed,
    observation.days_watched,
    fsum(churners) / nullif(fsum(churners + non_churners), 0) as observed,
    fsum(steps.expected) / nullif(fsum(churners + non_churners), 0) as expected,
    sqrt(fsum(variance)) / nullif(fsum(churners + non_churners), 0) as standard_error,
    fsum(churners * non_churners_below) / nullif(fsum(churners) * fsum(non_churners), 0) as roc_auc,
    least(fsum(churners), fsum(non_churners)) as minority_class_rows
from observation
left join steps on observation.run_id = steps.run_id
group by all
