{{ config(enabled=churnline.prices_cutoffs()) }}

-- depends_on: {{ ref('stg_churnline__settings') }}
with buckets as (
    select unnest(range({{ churnline.get_bucket_count() }})) as bucket
),

folds as (
    select unnest(range(5)) as fold
),

resamples as (
    select unnest(range(1, 201)) as replicate
)

select 0 as replicate, bucket, 1 as weight from buckets

union all

select -1 - folds.fold as replicate, buckets.bucket, 1 as weight
from folds
inner join buckets on folds.fold != buckets.bucket % 5

union all

select
    resamples.replicate,
    (hash(hash(replicate * {{ churnline.get_bucket_count() }} + bucket)) % {{ churnline.get_bucket_count() }})::bigint
        as sampled_bucket,
    count(*) as weight
from resamples
cross join buckets
group by all
