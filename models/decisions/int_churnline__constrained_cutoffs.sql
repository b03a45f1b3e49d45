{{ config(enabled=churnline.prices_cutoffs()) }}

{% set cutoff_ranges = ref('int_churnline__cutoff_ranges') %}
{% set scenarios = ref('churnline__scenarios') %}

with summary as (
    select * from {{ ref('int_churnline__score_summary') }}
),

counts as (
    select * from {{ ref('int_churnline__counts') }}
    where kind in ('main', 'column') and split = 'validation'
),

unconstrained as (
    {{ churnline.select_unconstrained_cutoffs(cutoff_ranges, scenarios) }}
),

scenarios as (
    select
        scenarios.*,
        unconstrained.score_set,
        unconstrained.policy,
        unconstrained.flagged as unconstrained_flagged,
        summary.campaigns_in_validation * scenarios.max_contacts + 1e-9 as max_flagged_in_validation
    from {{ scenarios }} as scenarios
    inner join unconstrained on scenarios.scenario = unconstrained.scenario
    cross join summary
    where coalesce(max_flagged_share, max_contacts, min_recall, min_precision) is not null
),

-- The constrained optimum need not be on the ROC convex hull, so every cutoff is evaluated.
candidates as (
    select
        score_set,
        scenarios.scenario,
        scenarios.policy,
        counts.cutoff,
        counts.flagged,
        counts.flagged_share,
        -- The smoothed cost is unimodal, so the cutoff nearest to the unconstrained one is optimal.
        if(
            scenarios.policy = 'steady',
            abs(counts.flagged - scenarios.unconstrained_flagged),
            counts.fp - {{ churnline.apply_tie_tolerance('scenarios.cost_ratio') }} * counts.tp
        ) as objective,
        coalesce(counts.recall >= scenarios.min_recall, true)
        and coalesce(counts.precision >= scenarios.min_precision, true) as meets_minimums,
        meets_minimums
        and coalesce(counts.flagged_share <= scenarios.max_flagged_share, true)
        and coalesce(counts.flagged <= scenarios.max_flagged_in_validation, true) as is_allowed,
        -- Precision is undefined when flagged = 0, so that cutoff cannot satisfy min_precision.
        is_allowed and (counts.flagged > 0 or scenarios.min_precision is null) as meets_limits
    from counts
    inner join scenarios using (score_set)
)

select
    score_set,
    scenario,
    policy,
    bool_or(meets_limits) as is_feasible,
    arg_min_null(cutoff, (objective, flagged)) filter (where is_allowed) as cutoff,
    -- The contact list applies the size limits itself, so list_cutoff uses only min_recall and min_precision.
    arg_min_null(cutoff, (objective, flagged)) filter (where meets_minimums) as list_cutoff,
    max(cutoff) filter (where meets_minimums) as recall_cutoff,
    bool_or(is_allowed and flagged_share = 1) as allows_everybody
from candidates
group by score_set, scenario, policy
