{{ config(enabled=churnline.prices_cutoffs()) }}

with scenarios as (
    select * from {{ ref('churnline__scenarios') }}
    where save_rate is not null
),

ranges as (
    select * from {{ ref('churnline__break_even_ranges') }}
),

multiples as (
    select unnest([0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10]) as multiple
),

sweeps as (
    select scenario, 'customer_value' as lever, customer_value * multiple as lever_value
    from scenarios cross join multiples
    union
    select scenario, 'contact_cost' as lever, contact_cost * multiple as lever_value
    from scenarios cross join multiples
    union
    select scenario, 'save_rate' as lever, unnest(range(0, 101, 5) || [1, 2]) / 100 as lever_value from scenarios
    union
    select scenario, 'save_rate' as lever, save_rate as lever_value from scenarios
),

cost_parameters as (
    select
        sweeps.*,
        {% for name in ['customer_value', 'contact_cost', 'save_rate'] %}
            if(lever = '{{ name }}', lever_value, {{ name }}) as {{ name }},
        {% endfor %}
        incentive_cost,
        lever_value = case lever
            when 'customer_value' then scenarios.customer_value
            when 'contact_cost' then scenarios.contact_cost
            else scenarios.save_rate
        end as is_assumed
    from sweeps
    inner join scenarios using (scenario)
),

cost_matrices as (
    select
        *,
        customer_value as cost_fn,
        contact_cost + coalesce(incentive_cost, 0) as cost_fp,
        {{ churnline.compute_cost_tp() }} as cost_tp,
        0 as cost_tn
    from cost_parameters
)

select
    cost_matrices.scenario,
    cost_matrices.lever,
    cost_matrices.lever_value,
    cost_matrices.is_assumed,
    {{ churnline.compute_cost_ratio('cost_matrices') }} as cost_ratio,
    ranges.cutoff,
    coalesce(ranges.flagged_share, 0) as flagged_share,
    coalesce(
        ranges.flagged_share * {{ churnline.compute_expected_saving('ranges.precision', 'null', 'cost_matrices') }}, 0
    ) as net_saving_per_customer
from cost_matrices
left join ranges
    on
        ranges.policy = {{ churnline.get_recommended_policy() }}
        and ranges.is_reporting_split
        and {{ churnline.is_ratio_in_range(churnline.compute_cost_ratio('cost_matrices'), 'ranges') }}
order by cost_matrices.scenario, cost_matrices.lever, cost_matrices.lever_value
