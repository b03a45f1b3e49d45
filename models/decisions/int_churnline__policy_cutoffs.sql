{{ config(enabled=churnline.prices_cutoffs()) }}

{% set cutoff_ranges = ref('int_churnline__cutoff_ranges') %}
{% set scenarios = ref('churnline__scenarios') %}

with score_sets as (
    select distinct score_set, kind, has_enough_labels from {{ ref('int_churnline__split_sizes') }}
),

limits as (
    select * from {{ ref('int_churnline__constrained_cutoffs') }}
),

baseline_cutoffs as (
    select * from {{ ref('int_churnline__baseline_cutoffs') }}
),

unconstrained as (
    {{ churnline.select_unconstrained_cutoffs(cutoff_ranges, scenarios) }}
),

-- Limits apply to the main score and compared columns. The unconstrained cutoff is kept, to price the limit.
limited as (
    select
        score_set,
        scenario,
        policy,
        if(limits.is_feasible, limits.cutoff, null) as cutoff,
        limits.is_feasible
    from unconstrained
    inner join limits using (score_set, scenario, policy)
    where not limits.is_feasible or limits.cutoff is distinct from unconstrained.cutoff
),

unlimited as (
    select unconstrained.score_set, unconstrained.scenario, unconstrained.policy, unconstrained.cutoff
    from unconstrained
    inner join score_sets on unconstrained.score_set = score_sets.score_set
    where score_sets.has_enough_labels or score_sets.kind != 'segment'

    union all

    -- Each segment is also priced at the shared cutoff. A segment without enough labels uses it as its steady
    -- cutoff.
    select
        score_sets.score_set,
        unconstrained.scenario,
        unnest(if(score_sets.has_enough_labels, ['shared'], ['shared', 'steady'])) as policy,
        unconstrained.cutoff
    from score_sets
    inner join unconstrained on unconstrained.score_set = 'main' and unconstrained.policy = 'steady'
    where score_sets.kind = 'segment'

    union all

    select 'main' as score_set, scenario, policy, cutoff from baseline_cutoffs
)

select *, true as is_limited, true as is_in_use from limited
union all
select
    *,
    true as is_feasible,
    false as is_limited,
    (score_set, scenario, policy) not in (select (score_set, scenario, policy) from limited) as is_in_use
from unlimited
