{{ config(enabled=churnline.has_lost_shares()) }}

with churners as (
    select mrr, lost_share, floor(5 * percent_rank() over (order by mrr) * 0.999) as mrr_quintile
    from {{ ref('int_churnline__members') }}
    where mrr > 0 and lost_share is not null
),

overall as (
    select coalesce(round(fsum(mrr * lost_share) / fsum(mrr), 6), 1) as mean_lost_share from churners
)

-- The cheapest plan can only be cancelled, while others can be downgraded, so lost_share is estimated per MRR
-- quintile.
select
    if(coalesce(mrr_quintile, 0) = 0, '-infinity'::double, min(mrr)) as mrr_from,
    round((coalesce(fsum(lost_share), 0) + 10 * mean_lost_share) / (count(mrr) + 10), 6) as lost_share,
    mean_lost_share
from overall
left join churners on true
group by mrr_quintile, mean_lost_share
