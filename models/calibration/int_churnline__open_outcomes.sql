{{ config(enabled=churnline.prices_cutoffs()) }}

{#- Only a subscription's end is observed before its label window closes. churn_rate weights closed labels only. #}
{% if churnline.fits_model() and churnline.has_renewals() and not churnline.has_churn_rate() %}

    {% set settings = ref('stg_churnline__settings') %}
    {% set campaigns = ref('stg_churnline__campaigns') if churnline.has_campaigns()
        else '(select *, false as churnline_is_repeat from ' ~ ref('stg_churnline__launches') ~ ')'
        if churnline.reads_launches() %}

    with calibration as (
        select * from {{ ref('int_churnline__calibration') }}
    ),

    candidates as (
        select * from {{ ref('int_churnline__candidate_scores') }}
        where is_chosen and unused_reason = 'window_open'
    ),

    customers as (
        select * from {{ ref('int_churnline__customers') }}
    ),

    members as (
        select * from {{ ref('int_churnline__members') }}
        where is_member
    ),

    summary as (
        select * from {{ ref('int_churnline__score_summary') }}
    ),

    open_rows as (
        select
            customers.customer_id,
            candidates.prediction_date,
            candidates.score,
            candidates.closes_on - summary.live_date as remaining_days,
            members.churn_known_on is not null as has_churned
        from candidates
        inner join members using (customer_key, prediction_date)
        inner join customers using (customer_key)
        cross join summary
    ),

    exposures as (
        {% if campaigns %}
            {{ churnline.join_campaign_arms('open_rows', campaigns, settings, 'left') }}
        {% else %}
            select *, false as was_contacted, 1 as arm_weight from open_rows
        {% endif %}
    ),

    -- For each closed date, the churners who were already known with remaining_days to go.
    closed_dates as (
        select
            horizons.remaining_days,
            count(*) as churners,
            count(*) filter (where members.closes_on - members.churn_known_on > horizons.remaining_days)
                as early_churners
        from members
        cross join (select distinct remaining_days from open_rows) as horizons
        where members.is_churned and members.status = 'labelled'
        group by horizons.remaining_days, members.prediction_date
    ),

    elapsed_shares as (
        select *, sum(early_churners) over by_horizon / sum(churners) over by_horizon as elapsed_share
        from closed_dates
        window by_horizon as (partition by remaining_days)
    ),

    -- timing_error is the relative spread of elapsed_share between dates, beyond binomial noise. It is large where
    -- ends cluster on a few days, and then an open window says little. A panel of an earlier release has no share.
    timings as (
        select
            remaining_days,
            elapsed_share,
            sqrt(greatest(
                sum((early_churners - elapsed_share * churners) ** 2 - churners * elapsed_share * (1 - elapsed_share))
                / sum((elapsed_share * churners) ** 2),
                0
            )) as timing_error
        from elapsed_shares
        where elapsed_share > 0
        group by remaining_days, elapsed_share
        having count(*) >= 3
    )

    select
        exposures.prediction_date - date '1970-01-01' as day,
        calibration.applies_from,
        remaining_days,
        timings.elapsed_share,
        round(timings.timing_error, 6) as timing_error,
        round(sum(exposures.arm_weight), 6) as weight,
        round(sum(if(exposures.has_churned, exposures.arm_weight, 0)), 6) as churners,
        round(sum(if(exposures.has_churned, exposures.arm_weight ** 2, 0)), 6) as churner_variance
    from exposures
    inner join timings using (remaining_days)
    asof inner join calibration on exposures.score >= calibration.applies_from
    where exposures.was_contacted is not true and timings.timing_error < 0.5
    group by all
    order by day, calibration.applies_from

{% else %}
    -- depends_on: {{ ref('stg_churnline__settings') }}
    select 0 as day, 0::double as applies_from
    where false
{% endif %}
