{{ config(enabled=churnline.has_scores()) }}

{% set customers = ref('int_churnline__customers') if churnline.has_renewals() %}
{% set members = ref('int_churnline__members') if churnline.has_renewals() %}

with scores as (
    select * from {{ ref('int_churnline__scores') }}
),

curve as (
    select * from {{ ref('int_churnline__live_curve') }}
),

live as (
    select
        scores.*,
        {% if churnline.has_renewals() %}
            members.renewal_state,
            members.mrr,
            coalesce(members.has_ended, false) as has_ended
        {% else %}
            'running' as renewal_state,
            null::double as mrr,
            false as has_ended
        {% endif %}
    from scores
    {% if churnline.has_renewals() %}
        inner join {{ customers }} as customers on scores.customer_id = customers.customer_id
        inner join {{ members }} as members
            on customers.customer_key = members.customer_key and scores.prediction_date = members.prediction_date
    {% endif %}
    where scores.split = 'live'
),

calibrated as (
    select
        live.*,
        curve.* exclude (cutoff, applies_from, validation_cutoff, validation_rows),
        curve.cutoff as step,
        case live.renewal_state when 'due' then due_reach when 'overdue' then overdue_reach else running_reach end
            as baseline_gap_survival
    from live
    asof inner join curve on live.score >= curve.applies_from
),

-- An export may already contain some of the pending renewals. observed_share estimates that fraction; the higher it
-- is, the less likely an ended subscription is to renew.
renewals as (
    select
        renewal_state,
        round(least(count(*) filter (where not has_ended) / greatest(fsum(baseline_gap_survival), 1e-9), 1), 9)
            as observed_share
    from calibrated
    group by renewal_state
),

adjusted as (
    select
        calibrated.*,
        if(
            has_ended,
            baseline_gap_survival * (1 - observed_share) / greatest(1 - baseline_gap_survival * observed_share, 1e-9),
            running_reach
        ) as gap_survival
    from calibrated
    inner join renewals using (renewal_state)
)

select
    customer_id,
    prediction_date,
    score,
    step,
    validation_probability,
    probability * gap_survival as probability,
    error,
    has_ended and avg(gap_survival) over (partition by renewal_state, has_ended) < 0.5 as has_left,
    is_churned,
    mrr,
    customer_value,
    segment,
    weight
from adjusted
