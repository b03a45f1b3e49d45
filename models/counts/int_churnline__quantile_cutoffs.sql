{{ config(enabled=churnline.prices_cutoffs()) }}

with count_steps as (
    select * from {{ ref('int_churnline__count_steps') }}
),

split_sizes as (
    select * from {{ ref('int_churnline__split_sizes') }}
),

positions as (
    select
        score_set, split, cutoff, new_tp, new_fp, tp, fp, churners, non_churners,
        (tp + fp) / (churners + non_churners) as cumulative_share,
        (tp + fp - new_tp - new_fp) / (churners + non_churners) as previous_share
    from count_steps
    inner join split_sizes using (partition_id)
    where cutoff is not null
)

-- One cutoff per percentile of the rows. Risk changes fastest in the tails, so within 6% of either end there are
-- also log-spaced cutoffs, four per halving of the distance to that end.
select * exclude (cumulative_share, previous_share)
from positions
where
    100 * (tp + fp) // (churners + non_churners) > 100 * (tp + fp - new_tp - new_fp) // (churners + non_churners)
    or case
        when cumulative_share < 0.06
            then floor(4 * log2(cumulative_share + 1e-6)) > floor(4 * log2(previous_share + 1e-6))
        when previous_share > 0.94
            then floor(4 * log2(1.000001 - previous_share)) > floor(4 * log2(1.000001 - cumulative_share))
    end
