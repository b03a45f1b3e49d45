{{ config(enabled=churnline.has_campaigns()) }}

{% if churnline.learns_uplift() %}

    with trials as (
        select * from {{ ref('int_churnline__uplift_trials') }}
    ),

    prices as (
        select * from {{ ref('int_churnline__offer_prices') }}
    ),

    scenarios as (
        select * from {{ ref('churnline__scenarios') }}
    ),

    customers as (
        select
            prices.scenario,
            prices.arm,
            coalesce(if(prices.uses_customer_values, trials.own_value, null), prices.customer_value) as value_at_stake,
            {{ churnline.compute_contact_profit(
                'trials.observed_uplift', 'trials.observed_retention', 'value_at_stake', 'prices'
            ) }} as profit,
            {{ churnline.compute_contact_profit(
                'trials.uplift', '1 - trials.risk + trials.uplift', 'value_at_stake', 'prices'
            ) }} > 0
                as is_by_uplift,
            {{ churnline.compute_expected_saving('trials.risk', 'value_at_stake', 'scenarios') }} > 0 as is_by_risk
        from trials
        inner join prices on trials.offer = prices.offer
        inner join scenarios on prices.scenario = scenarios.scenario
    ),

    decisions as (
        select
            *,
            unnest(['uplift', 'risk', 'everybody']) as targeting,
            unnest([is_by_uplift, is_by_risk, true])::integer as contacts
        from customers
    ),

    policies as (
        select
            scenario,
            arm,
            targeting,
            avg(contacts) as contacted_share,
            {% for name, amount in {
                'profit_per_customer': 'contacts * profit',
                'gain_over_risk': '(contacts - is_by_risk::integer) * profit',
            }.items() %}
                favg({{ amount }}) as {{ name }},
                {{ name }} - {{ churnline.get_z_95() }} * sem({{ amount }}) as {{ name }}_low,
                {{ name }} + {{ churnline.get_z_95() }} * sem({{ amount }}) as {{ name }}_high,
            {% endfor %}
        from decisions
        group by scenario, arm, targeting
    )

    select *, targeting = 'uplift' and gain_over_risk_low > 0 and profit_per_customer > 0 as is_recommended
    from policies
    order by scenario, arm, targeting

{% else %}
    -- depends_on: {{ ref('stg_churnline__settings') }}
    {{ churnline.select_no_rows() }}
{% endif %}
