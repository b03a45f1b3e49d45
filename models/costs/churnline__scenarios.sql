{{ config(enabled=churnline.is_evaluation_enabled()) }}

{% set settings = ref('stg_churnline__settings') %}
{% set value_estimates = ref('int_churnline__value_estimates') if churnline.may_estimate_values() %}
{% set customers = ref('int_churnline__customers') if value_estimates %}
{% set folds = ref('int_churnline__folds') if value_estimates %}
{% set quintile_lost_shares = ref('int_churnline__lost_shares') if churnline.has_lost_shares() %}
{% set offers = ref('int_churnline__offers') if churnline.has_campaigns() %}
{% set reach = ref('int_churnline__reach') if churnline.has_contacts() %}

with costs as (
    select * from {{ ref('stg_churnline__costs') }}
),

-- Only a churner's value is ever lost, so cutoffs are priced at the mean value of the validation churners.
estimates as (
    {% if churnline.may_estimate_values() %}
        select
            estimates.scenario,
            favg(estimates.customer_value) filter (where estimates.is_live) as live_value,
            fsum(estimates.customer_value * churners.weight) / sum(churners.weight) as churner_value,
            round(if(churner_value > 0 and live_value > 0, churner_value, live_value), 4) as mean_value
        from {{ value_estimates }} as estimates
        left join (
            select customers.customer_id, folds.prediction_date, folds.weight
            from {{ folds }} as folds
            inner join {{ customers }} as customers on folds.customer_key = customers.customer_key
            where folds.split = 'validation' and folds.is_churned
        ) as churners
            on estimates.customer_id = churners.customer_id and estimates.prediction_date = churners.prediction_date
        group by estimates.scenario
    {% else %}
        select null::varchar as scenario, null::double as mean_value
    {% endif %}
),

lost_shares as (
    {% if churnline.has_lost_shares() %}
        select max(mean_lost_share) as lost_share from {{ quintile_lost_shares }}
    {% else %}
        select 1::double as lost_share
    {% endif %}
),

input_scenarios as (
    select
        costs.* replace (
            case
                when costs.margin is not null and coalesce(estimates.mean_value, 0) = 0
                    then {{ churnline.build_error_expression(
                        'Input costs: scenario {} has a margin, but no current customer has any revenue. Check
                        mrr_column or amount_column, or set customer_value instead.', 'costs.scenario'
                    ) }}
                else coalesce(costs.customer_value, estimates.mean_value) * lost_shares.lost_share
            end as customer_value
        ),
        coalesce(costs.cost_fp, costs.contact_cost + coalesce(costs.incentive_cost, 0)) as offer_cost
    from costs
    cross join lost_shares
    left join estimates on costs.scenario = estimates.scenario
),

ratios as (
    select distinct unnest(cost_ratios) as cost_fn from {{ settings }}
),

ratio_scenarios as (
    select
        'miss_' || regexp_replace(cost_fn::varchar, '\.0$', '') || 'x' as scenario,
        cost_fn,
        1 as cost_fp
    from ratios
),

assumed as (
    select * from input_scenarios
    union all by name
    select
        if(input_scenarios.scenario is null, ratio_scenarios.scenario, {{ churnline.build_error_expression(
            'Input costs already has a scenario "{}", whose costs differ from those that cost_ratios generates.
            Rename that scenario.',
            'input_scenarios.scenario'
        ) }}) as scenario,
        ratio_scenarios.cost_fn,
        ratio_scenarios.cost_fp,
        ratio_scenarios.cost_fp as offer_cost
    from ratio_scenarios
    left join input_scenarios on ratio_scenarios.scenario = input_scenarios.scenario
    where
        (input_scenarios.cost_fn, input_scenarios.cost_fp)
        is distinct from (ratio_scenarios.cost_fn, ratio_scenarios.cost_fp)
),

-- A scenario given as a cost matrix has no save_rate, so its prior is uniform on [0, 1].
priors as (
    select
        assumed.*,
        coalesce(assumed.save_rate, 0.5) as prior_mean,
        if(
            assumed.save_rate is null, 1 / 12,
            greatest(assumed.save_rate * (1 - assumed.save_rate), 0.04) / (settings.save_rate_certainty + 1)
        ) as prior_variance,
        -- Scenarios with equal offer_cost are treated as one offer under different assumptions.
        (select list(distinct offer_cost) from input_scenarios) = [assumed.offer_cost] as is_only_offer
    from assumed
    cross join {{ settings }} as settings
),

combined as (
    select
        assumed.*,
        {% for name in ['attempt_rate', 'reach_rate'] %}
            {{ 'reach.' ~ name if reach else 'null::double' }} as {{ name }},
        {% endfor %}
        sqrt(save_rate * (1 - save_rate) / (settings.save_rate_certainty + 1)) as save_rate_error,
        null::varchar as measured_from,
        null::varchar as measured_arm,
        null::boolean as is_inconclusive,
        null::double as tried_risk_from,
        null::double as tried_risk_to
    from assumed
    cross join (select save_rate_certainty from {{ settings }}) as settings
    {% if reach %}
        left join {{ reach }} as reach on assumed.scenario = reach.scenario
    {% endif %}
    {% if churnline.has_campaigns() %}
        union all by name
        select
            priors.scenario || '_measured' || if(offers.arm = 'contact', '', ' ' || offers.arm) as scenario,
            {{ churnline.select_cost_parameters('priors') }},
            -- Inverse-variance weighting of the prior and the measurement. The prior variance is inflated if they
            -- differ by more than 2.5 standard deviations. A negative save_rate is clamped to 0.
            1 - offers.save_rate_variance / greatest(
                prior_variance + offers.save_rate_variance, ((offers.save_rate - prior_mean) / 2.5) ** 2
            ) as measurement_weight,
            least(greatest(measurement_weight * offers.save_rate + (1 - measurement_weight) * prior_mean, 0), 1)
                as save_rate,
            sqrt(measurement_weight * offers.save_rate_variance) as save_rate_error,
            priors.max_flagged_share,
            priors.max_flagged,
            priors.max_flagged_per_owner,
            priors.budget,
            priors.min_recall,
            priors.min_precision,
            priors.margin,
            priors.scenario as measured_from,
            offers.arm as measured_arm,
            offers.is_inconclusive,
            offers.attempt_rate,
            offers.reach_rate,
            offers.tried_risk_from,
            offers.tried_risk_to
        from priors
        inner join {{ offers }} as offers
            on coalesce(priors.scenario = offers.scenario, priors.is_only_offer)
        qualify row_number() over (partition by priors.scenario, offers.arm order by offers.scenario nulls last) = 1
    {% endif %}
),

cost_matrices as (
    select
        if(count(*) over (partition by scenario) = 1, scenario, {{ churnline.build_error_expression(
            'Input costs has a scenario "{}", which is the name of a measured scenario. Rename it.', 'scenario'
        ) }}) as scenario,
        coalesce(cost_fn, customer_value) as cost_fn,
        coalesce(cost_fp, contact_cost + coalesce(incentive_cost, 0)) as cost_fp,
        coalesce(cost_tp, {{ churnline.compute_cost_tp() }}, 0) as cost_tp,
        coalesce(cost_tn, 0) as cost_tn,
        customer_value,
        contact_cost,
        save_rate,
        incentive_cost,
        max_flagged_share,
        max_flagged,
        budget,
        min_recall,
        min_precision,
        measured_from,
        measured_arm,
        is_inconclusive,
        save_rate_error,
        tried_risk_from,
        tried_risk_to,
        margin,
        if(plan is null or not list_contains(list(scenario) over (), plan), plan, {{ churnline.build_error_expression(
            'Input costs has a plan "{}", which is also the name of a scenario. Rename either.', 'plan'
        ) }}) as plan,
        max(plan_budget) over (partition by plan) as plan_budget,
        max_flagged_per_owner,
        attempt_rate,
        reach_rate
    from combined
)

select
    cost_matrices.* exclude (
        save_rate_error, tried_risk_from, tried_risk_to, margin, plan, plan_budget, max_flagged_per_owner, attempt_rate,
        reach_rate
    ),
    {{ churnline.compute_cost_ratio('cost_matrices') }} as cost_ratio,
    -- The epsilon prevents floating-point error from flooring budget / cost_fp = 0.3 / 0.1 to 2.
    floor(least(max_flagged, budget / cost_fp) + 1e-9) as max_contacts,
    save_rate_error,
    tried_risk_from,
    tried_risk_to,
    margin,
    lost_shares.lost_share,
    plan,
    plan_budget,
    max_flagged_per_owner,
    attempt_rate,
    reach_rate
from cost_matrices
cross join lost_shares
