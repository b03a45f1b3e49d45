{{ config(enabled=churnline.prices_cutoffs()) }}

{% set split_sizes = ref('int_churnline__split_sizes') %}
{% set score_sets = ref('int_churnline__score_sets') %}

with active_cutoffs as (
    select * from {{ ref('int_churnline__policy_cutoffs') }}
    where is_in_use and is_feasible
),

replicates as (
    select * from {{ ref('int_churnline__bootstrap_cutoffs') }}
),

scenarios as (
    select * from {{ ref('churnline__scenarios') }}
),

-- A segment that uses the shared cutoff uses the cutoff of the main score set in every fold.
fold_cutoffs as (
    select
        active_cutoffs.score_set,
        active_cutoffs.scenario,
        active_cutoffs.policy,
        -1 - replicates.replicate as fold,
        replicates.cutoff
    from active_cutoffs
    inner join (select distinct score_set, kind, has_enough_labels from {{ split_sizes }}) as score_sets
        on active_cutoffs.score_set = score_sets.score_set
    inner join replicates
        on
            active_cutoffs.scenario = replicates.scenario and replicates.replicate < 0
            and replicates.policy = if(active_cutoffs.policy = 'shared', 'steady', active_cutoffs.policy)
            and replicates.score_set = if(
                active_cutoffs.policy = 'shared' or score_sets.kind = 'segment' and not score_sets.has_enough_labels,
                'main', active_cutoffs.score_set
            )
    where not active_cutoffs.is_limited
),

selected_cutoffs as (
    select score_set, scenario, policy, null::bigint as fold, cutoff from active_cutoffs
    union all
    select * from fold_cutoffs
),

bin_counts as (
    {{ churnline.count_by_bucket(score_sets, 'selected_cutoffs') }}
),

-- Cross-fitting: the cutoff of each fold is evaluated only on that held-out fold.
counts as (
    select
        selected_cutoffs.score_set,
        selected_cutoffs.scenario,
        selected_cutoffs.policy,
        bin_counts.split,
        selected_cutoffs.fold is not null as is_cross_fitted,
        bin_counts.bucket,
        selected_cutoffs.cutoff,
        sum(if(bin_counts.score_from >= selected_cutoffs.cutoff, bin_counts.churners, 0))::bigint as tp,
        sum(if(bin_counts.score_from >= selected_cutoffs.cutoff, bin_counts.non_churners, 0))::bigint as fp,
        sum(bin_counts.churners)::bigint - tp as fn,
        sum(bin_counts.non_churners)::bigint - fp as tn
    from selected_cutoffs
    inner join bin_counts on selected_cutoffs.score_set = bin_counts.score_set
    where
        selected_cutoffs.fold is null
        or bin_counts.split = 'validation' and selected_cutoffs.fold = bin_counts.bucket % 5
    group by all
)

select
    counts.*,
    splits.kind,
    splits.name,
    splits.is_reporting_split,
    splits.is_reporting_split and (counts.split = 'test' or counts.is_cross_fitted) as is_held_out,
    counts.tp + counts.fp + counts.fn + counts.tn as customers,
    {{ churnline.total_cost('counts', 'scenarios') }} as total_cost
from counts
inner join {{ split_sizes }} as splits using (score_set, split)
inner join scenarios on counts.scenario = scenarios.scenario
