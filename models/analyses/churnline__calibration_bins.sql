{{ config(enabled=churnline.prices_cutoffs()) }}

{% set bins = churnline.get_setting('calibration_bins') | int %}

with counts as (
    select * from {{ ref('int_churnline__counts') }}
),

score_summary as (
    select * from {{ ref('int_churnline__score_summary') }}
),

calibrated_counts as (
    select * from {{ ref('int_churnline__calibrated_counts') }}
),

splits as (
    select * from {{ ref('int_churnline__split_sizes') }}
),

predictions as (
    select
        'raw' as stage,
        split,
        cutoff as prediction,
        new_tp,
        new_fp,
        churners + non_churners - tp - fp as rows_below,
        churners + non_churners as total_rows
    from counts
    where
        score_set = 'main' and cutoff is not null
        and (select are_probabilities from score_summary)
    union all
    select
        'calibrated' as stage,
        split,
        probability as prediction,
        new_tp,
        new_fp,
        (sum(new_tp + new_fp) over (partition by split order by probability) - new_tp - new_fp)::bigint as rows_below,
        (sum(new_tp + new_fp) over (partition by split))::bigint as total_rows
    from calibrated_counts
    where score_set = 'main'
),

-- Bins are right-closed, and equal predictions share a bin. One aggregation serves both binnings.
joint_bins as (
    select
        stage,
        split,
        greatest(ceil(prediction * {{ bins }}), 1)::integer as equal_width,
        greatest(ceil(rows_below * {{ bins }} / greatest(total_rows - 1, 1)), 1)::integer as equal_count,
        sum(new_tp + new_fp) as row_count,
        sum(new_tp) as churner_count,
        sum(prediction * (new_tp + new_fp)) as expected_churners
    from predictions
    group by all
),

bins as (
    {% for binning in ['equal_width', 'equal_count'] %}
        {{ 'union all' if not loop.first }}
        select
            stage,
            '{{ binning }}' as binning,
            split,
            {{ binning }} as bin,
            sum(row_count)::bigint as scored_rows,
            sum(churner_count)::bigint as churners,
            sum(expected_churners) / scored_rows as mean_prediction
        from joint_bins
        group by all
    {% endfor %}
)

select
    bins.stage,
    bins.binning,
    bins.split,
    splits.is_reporting_split,
    bins.* exclude (stage, binning, split),
    bins.churners / bins.scored_rows as churn_rate,
    {{ churnline.select_wilson_interval('bins.churners', 'bins.scored_rows', 'churn_rate') }}
from bins
inner join splits on bins.split = splits.split and splits.score_set = 'main'
order by bins.stage desc, bins.binning asc, bins.split asc, bins.bin asc
