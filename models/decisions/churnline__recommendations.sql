{{ config(enabled=churnline.prices_cutoffs()) }}

with policies as (
    select * from {{ ref('churnline__policies') }}
    where is_reporting_split
),

savings as (
    select * from {{ ref('int_churnline__saving_intervals') }}
),

limits as (
    select * from {{ ref('int_churnline__constrained_cutoffs') }}
    where score_set = 'main'
),

all_cutoff_intervals as (
    select * from {{ ref('int_churnline__cutoff_intervals') }}
),

policy_cutoffs as (
    select * from {{ ref('int_churnline__policy_cutoffs') }}
),

scenarios as (
    select * from {{ ref('churnline__scenarios') }}
),

summary as (
    select * from {{ ref('int_churnline__score_summary') }}
),

splits as (
    select * from {{ ref('int_churnline__split_sizes') }}
),

chosen as (
    select * from policies
    where is_recommended
),

-- The everybody policy is a baseline only if the limits allow it.
baselines as (
    select
        policies.scenario,
        max(cost_per_customer) filter (where policies.policy = 'current') as current_cost,
        max(cost_per_customer) filter (where policies.policy = 'nobody') as nobody_cost,
        max(cost_per_customer) filter (where policies.policy = 'everybody') as everybody_cost,
        everybody_cost < nobody_cost and coalesce(bool_and(limits.allows_everybody), true) as is_everybody,
        if(is_everybody, 'everybody', 'nobody') as baseline_policy,
        if(is_everybody, everybody_cost, nobody_cost) as baseline_cost
    from policies
    left join limits using (scenario, policy)
    group by policies.scenario
),

-- The sampling interval of the unconstrained cutoff does not apply where a limit sets the cutoff.
cutoff_intervals as (
    select * from all_cutoff_intervals
    where scenario not in (
        select scenario from policy_cutoffs
        where score_set = 'main' and is_limited and policy = {{ churnline.get_recommended_policy() }}
    )
)

select
    chosen.scenario,
    scenarios.cost_ratio,
    chosen.policy,
    chosen.cutoff,
    cutoff_intervals.cutoff_low,
    cutoff_intervals.cutoff_high,
    cutoff_intervals.band_low,
    cutoff_intervals.band_high,
    chosen.is_feasible,
    chosen.split as evaluated_on,
    chosen.flagged,
    chosen.flagged_share,
    cutoff_intervals.flagged_share_low,
    cutoff_intervals.flagged_share_high,
    chosen.precision,
    chosen.recall,
    chosen.total_cost,
    chosen.cost_per_customer,
    chosen.cost_per_customer_low,
    chosen.cost_per_customer_high,
    chosen.cross_fitted_cost_per_customer,
    chosen.limit_cost_per_customer,
    baselines.baseline_policy,
    baselines.baseline_cost - chosen.cost_per_customer as saving_per_customer,
    vs_baseline.low as saving_per_customer_low,
    vs_baseline.high as saving_per_customer_high,
    baselines.current_cost - chosen.cost_per_customer as saving_per_customer_vs_current,
    vs_current.low as saving_per_customer_vs_current_low,
    vs_current.high as saving_per_customer_vs_current_high,
    baselines.nobody_cost - chosen.cost_per_customer as saving_per_customer_vs_nobody,
    baselines.everybody_cost - chosen.cost_per_customer as saving_per_customer_vs_everybody,
    scenarios.is_inconclusive,
    len(summary.reporting_dates) as campaigns,
    list_min(summary.reporting_dates) as first_date,
    list_max(summary.reporting_dates) as last_date,
    (splits.churners + splits.non_churners) / campaigns as customers_per_campaign,
    saving_per_customer * customers_per_campaign as saving_per_campaign
from chosen
inner join baselines using (scenario)
inner join scenarios using (scenario)
left join cutoff_intervals using (scenario)
left join savings as vs_baseline
    on chosen.scenario = vs_baseline.scenario and baselines.baseline_policy = vs_baseline.alternative_policy
left join savings as vs_current on chosen.scenario = vs_current.scenario and vs_current.alternative_policy = 'current'
cross join summary
inner join splits on chosen.split = splits.split and splits.score_set = 'main'
order by scenarios.cost_ratio, chosen.scenario
