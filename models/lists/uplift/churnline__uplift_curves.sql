{{ config(enabled=churnline.has_campaigns()) }}

{% set trials = ref('int_churnline__uplift_trials') if churnline.learns_uplift() %}

{% if churnline.learns_uplift() %}

    with prices as (
        select * from {{ ref('int_churnline__offer_prices') }}
    ),

    ranked as (
        select *, 'uplift' as targeting, uplift as priority from {{ trials }}
        union all
        select *, 'risk' as targeting, risk as priority from {{ trials }}
        union all
        select *, 'random' as targeting, 0 as priority from {{ trials }}
    ),

    -- Qini curve. Controls are weighted by the treatment odds of their campaign, so that campaigns with different
    -- treated_share can be pooled.
    steps as (
        select
            offer,
            targeting,
            priority,
            count(*) as customers,
            count_if(is_treated) as treated,
            sum(if(is_treated, stayed, 0)) as treated_non_churners,
            sum(if(is_treated, 0, treated_share / (1 - treated_share))) as controls,
            sum(if(is_treated, 0, stayed * treated_share / (1 - treated_share))) as control_non_churners,
            sum(observed_uplift) as saved,
            coalesce(sum(observed_uplift * own_value), 0) as known_value_saved,
            sum(if(own_value is null, observed_uplift, 0)) as saved_of_unknown_value,
            sum(observed_retention) as retained
        from ranked
        group by all
    ),

    running as (
        select
            offer,
            targeting,
            sum(customers) over (partition by offer, targeting) as trial_customers,
            {% for name in [
                'customers', 'treated', 'treated_non_churners', 'controls', 'control_non_churners',
                'saved', 'known_value_saved', 'saved_of_unknown_value', 'retained',
            ] %}
                sum({{ name }}) over (partition by offer, targeting order by priority desc) as {{ name }},
            {% endfor %}
        from steps
    ),

    points as (
        select *, treated_non_churners - coalesce(control_non_churners * treated / nullif(controls, 0), 0) as qini
        from running
        qualify customers = max(customers) over (partition by offer, targeting, ceil(100 * customers / trial_customers))
        union all by name
        select offer, targeting, trial_customers from running
        where customers = trial_customers
    )

    select
        prices.scenario,
        prices.arm,
        points.targeting,
        coalesce(points.customers, 0)::bigint as customers,
        coalesce(points.customers / points.trial_customers, 0) as contacted_share,
        coalesce(points.qini, 0) as qini,
        coalesce((
            if(
                uses_customer_values,
                known_value_saved + saved_of_unknown_value * customer_value, saved * customer_value
            )
            - points.customers * contact_cost - retained * incentive_cost
        ) / points.trial_customers, 0) as profit_per_customer
    from points
    inner join prices on points.offer = prices.offer
    order by all

{% else %}
    -- depends_on: {{ ref('stg_churnline__settings') }}
    {{ churnline.select_no_rows() }}
{% endif %}
