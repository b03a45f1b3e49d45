{{ config(enabled=churnline.prices_cutoffs()) }}

{% set weights = ref('int_churnline__bootstrap_weights') %}

with cutoffs as (
    select * from {{ ref('int_churnline__policy_cutoffs') }}
    where is_in_use and policy = {{ churnline.get_recommended_policy() }}
),

costs_by_bucket as (
    select * from {{ ref('int_churnline__costs_by_bucket') }}
    where policy = {{ churnline.get_recommended_policy() }}
),

limits as (
    select
        scenario,
        bool_or(is_limited) as has_limited_cutoff,
        bool_or(is_limited and score_set = 'main') as is_main_limited
    from cutoffs
    group by scenario
),

-- A cutoff that a limit sets is not cross-fitted. Segments are priced without limits, so they are compared only with
-- a cutoff that no limit has moved.
buckets as (
    select costs_by_bucket.* from costs_by_bucket
    inner join limits using (scenario)
    where
        if(has_limited_cutoff, is_reporting_split and not is_cross_fitted, is_held_out)
        and not (is_main_limited and kind = 'segment')
),

-- The union of the segments, and each compared column, cover the same customers as the main score set.
challengers as (
    select
        if(buckets.kind = 'segment', 'segments', 'score_column') as kind,
        if(buckets.kind = 'segment', {{ churnline.quote_literal(churnline.get_setting('segment_column')) }}, name)
            as rival,
        scenario,
        bucket,
        sum(total_cost) as total_cost
    from buckets
    where buckets.kind in ('segment', 'column')
    group by all
),

paired as (
    select
        challengers.*,
        main.split,
        main.is_cross_fitted,
        main.customers,
        main.total_cost - challengers.total_cost as saving
    from challengers
    inner join buckets as main
        on challengers.scenario = main.scenario and challengers.bucket = main.bucket and main.score_set = 'main'
),

intervals as (
    {{ churnline.compute_bootstrap_interval('paired', weights, by='kind, rival, scenario', amount='saving') }}
)

select
    kind,
    rival,
    scenario,
    paired.split as evaluated_on,
    sum(paired.total_cost) / sum(paired.customers) as cost_per_customer,
    sum(paired.saving) / sum(paired.customers) as saving_per_customer,
    intervals.low as saving_per_customer_low,
    intervals.high as saving_per_customer_high,
    intervals.low > 0 as is_better
from paired
inner join intervals using (kind, rival, scenario)
group by all
order by kind, rival, scenario
