{{ config(enabled=churnline.fits_model()) }}

-- Numbers are split into about sqrt(n) bins by mid-rank, so a frequent value gets its own bin. Each category is a bin,
-- and so is null.
with binned as (
    select
        feature,
        fold,
        is_churned,
        floor(
            sqrt(count(*) over (partition by feature))
            * (percent_rank() over by_value + cume_dist() over by_value) / 2
        ) as number_bin,
        if(number is not null, number_bin::varchar, coalesce('text ' || text, 'missing')) as bin
    from {{ ref('int_churnline__screening_sample') }}
    window by_value as (partition by feature order by number)
),

-- Out-of-fold target encoding: the score is the smoothed churn rate of the bin in the other folds.
out_of_fold as (
    select
        feature,
        is_churned,
        (
            count_if(is_churned) over in_bin - count_if(is_churned) over in_fold
            + avg(is_churned::integer) over (partition by feature)
        ) / (count(*) over in_bin - count(*) over in_fold + 1) as score
    from binned
    window
        in_bin as (partition by feature, bin),
        in_fold as (partition by feature, bin, fold)
),

counts as (
    {{ churnline.count_confusions('out_of_fold', by='feature') }}
),

metrics as (
    {{ churnline.compute_ranking_metrics('counts', by='feature') }}
)

select
    feature,
    roc_auc as solo_auc
from metrics
