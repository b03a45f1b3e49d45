{{ config(enabled=churnline.prices_cutoffs()) }}

{% set weights = ref('int_churnline__bootstrap_weights') %}

with costs as (
    select * from {{ ref('int_churnline__policy_costs') }}
    where score_set = 'main'
),

buckets as (
    select * from {{ ref('int_churnline__costs_by_bucket') }}
    where score_set = 'main'
),

policy_cutoffs as (
    select * from {{ ref('int_churnline__policy_cutoffs') }}
),

splits as (
    select * from {{ ref('int_churnline__split_sizes') }}
),

cutoffs as (
    select * from policy_cutoffs
    inner join splits using (score_set)
    where score_set = 'main' and is_in_use
),

intervals as (
    {{ churnline.compute_bootstrap_interval('buckets', weights, by='scenario, policy, split', amount='total_cost') }}
),

cross_fitted as (
    select scenario, policy, split, fsum(total_cost) / sum(customers) as cost_per_customer
    from buckets
    where is_cross_fitted
    group by all
)

-- An infeasible policy has null counts and costs, unlike a policy that flags nobody.
select
    cutoffs.scenario,
    cutoffs.policy,
    cutoffs.policy = {{ churnline.get_recommended_policy() }} as is_recommended,
    cutoffs.is_feasible,
    cutoffs.split,
    cutoffs.is_reporting_split,
    cutoffs.cutoff,
    priced.* exclude (score_set, scenario, policy, is_limited, is_in_use, split, is_reporting_split, cutoff),
    intervals.low as cost_per_customer_low,
    intervals.high as cost_per_customer_high,
    cross_fitted.cost_per_customer as cross_fitted_cost_per_customer,
    priced.cost_per_customer - unconstrained.cost_per_customer as limit_cost_per_customer
from cutoffs
left join (select * from costs where is_in_use) as priced using (scenario, policy, split)
left join (select * from costs where not is_limited) as unconstrained using (scenario, policy, split)
left join intervals using (scenario, policy, split)
left join cross_fitted using (scenario, policy, split)
order by cutoffs.scenario, cutoffs.policy, cutoffs.split
