{{ config(enabled=churnline.get_input_mode() == 'subscriptions') }}

{% set contracts = ref('int_churnline__contracts') %}
{% set coverage = ref('int_churnline__event_coverage') if churnline.has_input('events') %}
{% set revenue_steps = ref('int_churnline__revenue_steps') if churnline.has_mrr() %}

with prediction_dates as (
    select * from {{ ref('int_churnline__prediction_dates') }}
),

episodes as (
    select * from {{ ref('int_churnline__subscription_episodes') }}
),

customers as (
    select * from {{ ref('int_churnline__customers') }}
),

dates as (
    select
        dates.*,
        {% if churnline.has_input('events') %}
            -- If events do not cover the live date, their features are excluded from the fit, so no date requires them.
            coverage.covers_features
            or not bool_or(coverage.is_live and coverage.covers_features) over () as is_covered
        {% else %}
            true as is_covered
        {% endif %}
    from prediction_dates as dates
    {% if churnline.has_input('events') %}
        inner join {{ coverage }} as coverage
            on dates.prediction_date = coverage.prediction_date
    {% endif %}
),

{% if churnline.has_mrr() %}
    dated as (
        select contracts.customer_id, dates.prediction_date, dates.label_until
        from {{ contracts }} as contracts
        inner join dates on contracts.prediction_date = dates.prediction_date
    ),

    revenues as (
        {{ churnline.join_prior_revenue('dated', revenue_steps) }}
    ),

    contractions as (
        select * from ({{ churnline.select_contractions('dated', revenue_steps) }}) as all_contractions
        where {{ churnline.get_setting('contraction_share') is not none }}
    ),
{% endif %}

-- Membership uses the contracts as known on prediction_date. Only the outcome uses the end of the episode.
members as (
    select
        episodes.customer_id,
        customers.customer_key,
        dates.prediction_date,
        dates.closes_on,
        dates.is_live,
        dates.is_closed,
        dates.live_date,
        -- A contraction is visible only from a known price.
        dates.is_covered and (contracts.is_mrr_known or {{ not churnline.is_setting_given('contraction_share') }})
            as is_covered,
        episodes.started_on as episode_started_on,
        episodes.earlier_spells,
        contracts.renewal_state,
        dates.is_live and episodes.ended_on <= dates.prediction_date as has_ended,
        {% if churnline.has_mrr() %}
            revenues.units::double / 10000 as mrr,
            if(episodes.ended_on < dates.label_until, 1, contractions.lost_share) as lost_share,
        {% else %}
            null::double as mrr,
            1::double as lost_share,
        {% endif %}
        case
            when contracts.customer_id is null then 'already_left'
            when contracts.is_paused then 'paused'
            when contracts.has_stopped then 'already_left'
            when contracts.gave_notice then 'gave_notice'
            when contracts.is_on_trial then 'on_trial'
        end as exclusion_reason,
        {{ churnline.classify_subscriber_outcome('dates') }} as outcome,
        least({{ 'contractions.contracted_on, ' if churnline.has_mrr() }}episodes.ended_on, dates.label_until)
        + dates.max_break_days as settled_on
    from episodes
    inner join customers on episodes.customer_id = customers.customer_id
    inner join dates
        on episodes.started_on < dates.prediction_date and episodes.next_started_on >= dates.prediction_date
    left join {{ contracts }} as contracts
        on episodes.customer_id = contracts.customer_id and dates.prediction_date = contracts.prediction_date
    {% for name in ['revenues', 'contractions'] if churnline.has_mrr() %}
        left join {{ name }}
            on episodes.customer_id = {{ name }}.customer_id and dates.prediction_date = {{ name }}.prediction_date
    {% endfor %}
)

select
    customer_id,
    customer_key,
    prediction_date,
    closes_on,
    episode_started_on,
    earlier_spells,
    renewal_state,
    has_ended,
    mrr,
    exclusion_reason is null as is_member,
    if(is_member and is_closed and outcome in ('churned', 'stayed'), outcome = 'churned', null) as is_churned,
    if(is_churned, members.lost_share, null) as lost_share,
    if(outcome = 'churned' and settled_on < live_date, settled_on, null) as churn_known_on,
    case
        when exclusion_reason is not null then exclusion_reason
        when is_live then 'live'
        when not is_closed then if(is_covered and outcome != 'not_covered', 'window_open', 'not_covered')
        when is_churned is null then outcome
        when not is_covered then 'not_covered'
        else 'labelled'
    end as status
from members
