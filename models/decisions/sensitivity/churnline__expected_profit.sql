{{ config(enabled=churnline.prices_cutoffs()) }}

with all_scenarios as (
    select * from {{ ref('churnline__scenarios') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

hull as (
    select * from {{ ref('int_churnline__roc_convex_hull') }}
),

splits as (
    select * from {{ ref('int_churnline__split_sizes') }}
),

scenarios as (
    select
        all_scenarios.*,
        all_scenarios.save_rate * settings.save_rate_certainty as alpha,
        (1 - all_scenarios.save_rate) * settings.save_rate_certainty as beta
    from all_scenarios
    cross join settings
    where all_scenarios.save_rate is not null
),

-- Numerical integration of the Beta density with log_odds = sinh(step), where the integrand is finite and decays
-- fast.
quadrature_nodes as (
    select
        unnest(range(-9000, 9001)) / 1000 as step,
        (exp(step) - exp(-step)) / 2 as log_odds,
        least(log_odds, 0) - ln(1 + exp(-abs(log_odds))) as log_rate
),

rates as (
    select
        scenario,
        true as is_uncertain,
        exp(log_rate) as rate,
        alpha * (log_rate - ln(save_rate)) + beta * (log_rate - log_odds - ln(1 - save_rate)) as log_density,
        exp(log_density) * (exp(step) + exp(-step)) as weight
    from (select * from scenarios where save_rate > 0 and save_rate < 1) as uncertain
    cross join quadrature_nodes
    where log_density > -30
    union all
    select scenario, false as is_uncertain, save_rate as rate, 0 as log_density, 1 as weight from scenarios
),

-- Uses the ROC convex hull of each split, since this evaluates the scores and not a cutoff chosen on validation.
max_profits as (
    select
        rates.scenario,
        hull.split,
        rates.is_uncertain,
        rates.weight,
        max(
            hull.tp * {{ churnline.compute_contact_profit('rates.rate', 'rates.rate', 'customer_value', 'scenarios') }}
            + hull.fp * {{ churnline.compute_contact_profit(0, 1, 'customer_value', 'scenarios') }}
        ) as profit
    from rates
    inner join scenarios on rates.scenario = scenarios.scenario
    inner join hull on hull.score_set = 'main'
    group by rates.scenario, hull.split, rates.is_uncertain, rates.rate, rates.weight
)

select
    max_profits.scenario,
    max_profits.split,
    splits.is_reporting_split,
    max(profit / (churners + non_churners)) filter (where not is_uncertain) as max_profit_per_customer,
    coalesce(
        sum(weight * profit / (churners + non_churners)) filter (where is_uncertain)
        / sum(weight) filter (where is_uncertain),
        max_profit_per_customer
    ) as expected_max_profit_per_customer
from max_profits
inner join splits on max_profits.split = splits.split and splits.score_set = 'main'
group by max_profits.scenario, max_profits.split, splits.is_reporting_split
