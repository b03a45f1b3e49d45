{{ config(enabled=churnline.has_scores()) }}

with live_scores as (
    select * from {{ ref('int_churnline__live_scores') }}
),

steps as (
    select
        *,
        1 + 10 * (sum(validation_rows) over (order by cutoff) - validation_rows) // sum(validation_rows) over () as band
    from {{ ref('int_churnline__live_curve') }}
),

live as (
    select step, count(*) as live_rows from live_scores
    group by step
),

bands as (
    select
        steps.band::integer as band,
        min(steps.validation_cutoff) as score_from,
        sum(steps.validation_rows)::bigint as validation_rows,
        coalesce(sum(live.live_rows), 0)::bigint as live_rows
    from steps
    left join live on steps.cutoff = live.step
    group by steps.band
),

-- Population stability index (PSI), with additive smoothing of 0.5 so that an empty band has a finite logarithm.
shares as (
    select
        *,
        (validation_rows + 0.5) / sum(validation_rows + 0.5) over () as validation_share,
        (live_rows + 0.5) / sum(live_rows + 0.5) over () as live_share
    from bands
    qualify sum(live_rows) over () > 0
)

select *, (live_share - validation_share) * ln(live_share / validation_share) as stability_index
from shares
order by band
