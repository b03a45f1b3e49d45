{{ config(enabled=churnline.is_evaluation_enabled()) }}

{% set customer_values = ref('churnline__customer_values') if churnline.may_estimate_values() %}

with scenarios as (
    select * from {{ ref('churnline__scenarios') }}
)

select {{ churnline.select_finding('value_counted_twice', 'scenario') }}
from scenarios
where cost_fn > 0 and cost_tp < 0

union all

select {{ churnline.select_finding(
    'costs_are_assumed', "'costs'",
    costs_are="if(count(measured_from) > 0, 'Where no trial has measured them, save rates are', 'Costs are')",
) }}
from scenarios

union all

select {{ churnline.select_finding('part_is_at_stake', "'contraction_share'", lost_share='min(lost_share)') }}
from scenarios
having min(lost_share) < 1 and count(save_rate) > 0

{% if churnline.may_estimate_values() %}
    union all

    select {{ churnline.select_finding('values_estimated', 'scenario', mean_value='favg(customer_value)') }}
    from {{ customer_values }}
    group by scenario
{% endif %}
