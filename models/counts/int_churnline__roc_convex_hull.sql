{{ config(enabled=churnline.prices_cutoffs()) }}

{% set split_sizes = ref('int_churnline__split_sizes') %}

with recursive count_steps as (
    select * from {{ ref('int_churnline__count_steps') }}
),

candidate_points as (
    -- Apart from the two endpoints, only a step with new_tp > 0 can end at a vertex.
    select partition_id, cutoff, tp, fp
    from count_steps
    inner join {{ split_sizes }} using (partition_id)
    where new_tp > 0 or cutoff is null or tp + fp = churners + non_churners
),

-- Each iteration drops every point on or below the segment between its neighbours, until no such point remains.
iterations as (
    select
        *,
        false as has_converged
    from candidate_points

    union all

    select
        partition_id,
        cutoff,
        tp,
        fp,
        bool_and(is_convex) over (partition by partition_id) as has_converged
    from (
        select
            *,
            -- Cross-multiplied, so that collinear points compare exactly.
            coalesce(
                (tp - lag(tp) over by_flagged) * (lead(fp) over by_flagged - fp)
                > (lead(tp) over by_flagged - tp) * (fp - lag(fp) over by_flagged),
                true
            ) as is_convex
        from iterations
        where not has_converged
        window by_flagged as (partition by partition_id order by tp + fp)
    ) as convexity_checks
    qualify is_convex
)

select
    score_set,
    split,
    cutoff,
    tp,
    fp,
    tp - lag(tp) over by_flagged as added_tp,
    fp - lag(fp) over by_flagged as added_fp
from iterations
inner join {{ split_sizes }} using (partition_id)
where has_converged
window by_flagged as (partition by partition_id order by tp + fp)
