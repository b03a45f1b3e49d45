{{ config(enabled=churnline.learns_uplift()) }}

with scenarios as (
    select * from {{ ref('churnline__scenarios') }}
),

offers as (
    select distinct offer, scenario, arm from {{ ref('int_churnline__uplift_trials') }}
)

-- A trial applies to its measured scenario and to the assumed scenario in measured_from.
select
    scenarios.scenario,
    offers.offer,
    offers.arm,
    scenarios.save_rate is not null as uses_customer_values,
    scenarios.measured_from,
    scenarios.lost_share,
    measured.tried_risk_from,
    measured.tried_risk_to,
    {{ churnline.select_cost_parameters('scenarios') }}
from scenarios as measured
inner join scenarios on scenarios.scenario in (measured.scenario, measured.measured_from)
inner join offers on measured.measured_arm = offers.arm and coalesce(measured.measured_from = offers.scenario, true)
qualify row_number() over (partition by scenarios.scenario, offers.arm order by offers.scenario nulls last) = 1
