{{ config(enabled=churnline.prices_cutoffs()) }}

with calibrated_counts as (
    select * from {{ ref('int_churnline__calibrated_counts') }}
),

live_scores as (
    select * from {{ ref('int_churnline__live_scores') }}
),

bins as (
    select score_from, sum(churners) as churners, sum(non_churners) as non_churners
    from {{ ref('int_churnline__bucket_bin_counts') }}
    where score_set = 'main' and split = 'validation'
    group by score_from
),

ranked as (
    select *, sum(non_churners) over (order by score_from) - non_churners / 2 as non_churners_below from bins
),

validation as (
    select
        count(*) as bins,
        sum(churners * non_churners_below) / sum(churners) / sum(non_churners) as auc,
        sqrt((1 / sum(churners) + 1 / sum(non_churners)) / 12) as auc_error,
        weighted_avg(score_from, churners + non_churners) as mean_score
    from ranked
),

labelled as (
    select
        sum(new_tp + new_fp) as labelled_rows,
        sum(new_tp) / labelled_rows as churn_rate,
        weighted_avg(probability, new_tp) as mean_of_churners,
        weighted_avg(probability, new_fp) as mean_of_non_churners
    from calibrated_counts
    where score_set = 'main' and split != 'train'
),

live as (
    select
        count(*) as live_rows,
        avg(validation_probability) as live_mean,
        var_samp(validation_probability) as live_variance,
        avg(score) as live_mean_score
    from live_scores
)

select * from validation
cross join labelled
cross join live
