{{ config(enabled=churnline.prices_cutoffs()) }}

with curves as (
    select * from {{ ref('int_churnline__calibration_curves') }}
),

buckets as (
    select * from {{ ref('int_churnline__bucket_bin_counts') }}
),

scenarios as (
    select * from {{ ref('churnline__scenarios') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

bootstrap_cutoffs as (
    select * from {{ ref('int_churnline__bootstrap_cutoffs') }}
),

bins as (
    select
        curves.score_from as cutoff,
        sum(buckets.churners + buckets.non_churners) as customers,
        customers * any_value(curves.probability) as churners
    from curves
    inner join buckets using (score_set, score_from)
    where curves.score_set = 'main' and curves.replicate = 0 and buckets.split = 'validation'
    group by curves.score_from
    union all
    -- Infinity represents the null cutoff (flag nobody) within this model, so that it sorts above every score.
    select 'infinity'::double as cutoff, 0 as customers, 0 as churners
),

expected_counts as (
    select
        cutoff,
        sum(customers) over (order by cutoff desc) / sum(customers) over () as flagged_share,
        sum(customers - churners) over (order by cutoff desc) as fp,
        sum(churners) over (order by cutoff) - churners as fn
    from bins
),

near_optimal as (
    select
        scenarios.scenario,
        expected_counts.cutoff,
        expected_counts.fp + scenarios.cost_ratio * expected_counts.fn as error_cost
    from expected_counts
    cross join scenarios
    cross join settings
    where scenarios.cost_ratio > 0
    qualify error_cost <= (1 + settings.band_margin) * min(error_cost) over (partition by scenarios.scenario)
),

bands as (
    select scenario, min(cutoff) as band_low, max(cutoff) as band_high from near_optimal
    group by scenario
),

-- 90% percentile bootstrap interval, widened if necessary to include the point estimate (replicate 0).
intervals as (
    select
        scenario,
        least(quantile_disc(edge_below, 0.05), min(edge_below) filter (where replicate = 0)) as low,
        greatest(quantile_disc(selected_cutoff, 0.95), min(selected_cutoff) filter (where replicate = 0)) as high
    from (select *, coalesce(cutoff, 'infinity') as selected_cutoff from bootstrap_cutoffs) as replicates
    where score_set = 'main' and policy = 'steady' and replicate >= 0
    group by scenario
)

select
    intervals.scenario,
    intervals.low as cutoff_low,
    nullif(intervals.high, 'infinity') as cutoff_high,
    at_high.flagged_share as flagged_share_low,
    at_low.flagged_share as flagged_share_high,
    nullif(bands.band_low, 'infinity') as band_low,
    nullif(bands.band_high, 'infinity') as band_high
from intervals
inner join expected_counts as at_low on intervals.low = at_low.cutoff
inner join expected_counts as at_high on intervals.high = at_high.cutoff
-- A scenario with cost_ratio <= 0 is never profitable, so it has no band and no interval.
inner join bands on intervals.scenario = bands.scenario
