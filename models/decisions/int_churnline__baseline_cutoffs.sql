{{ config(enabled=churnline.prices_cutoffs()) }}

with scenarios as (
    select * from {{ ref('churnline__scenarios') }}
),

summary as (
    select * from {{ ref('int_churnline__score_summary') }}
),

hull as (
    select * from {{ ref('int_churnline__roc_convex_hull') }}
),

splits as (
    select * from {{ ref('int_churnline__split_sizes') }}
),

-- F1 and Youden's J are both maximised at a vertex of the ROC convex hull.
vertices as (
    select * from hull
    inner join splits using (score_set, split)
    where score_set = 'main' and split = 'validation'
),

cost_independent_cutoffs as (
    select 'f1' as policy, arg_max_null(cutoff, (2 * tp / (tp + fp + churners), -tp - fp)) as cutoff from vertices
    union all
    select 'youden' as policy, arg_max_null(cutoff, (tp * non_churners - fp * churners, -tp - fp)) as cutoff
    from vertices
    union all
    select 'current' as policy, current_cutoff as cutoff from summary
    where current_cutoff is not null
    union all
    select 'nobody' as policy, null as cutoff
    union all
    select 'everybody' as policy, lowest_score as cutoff from summary
)

select scenario, policy, cutoff
from scenarios
cross join cost_independent_cutoffs

union all

select scenario, 'bayes' as policy, if(cost_ratio > 0, 1 / (1 + cost_ratio), null) as cutoff
from scenarios
cross join summary
where summary.are_probabilities
