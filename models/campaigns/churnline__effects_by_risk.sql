{{ config(enabled=churnline.has_campaigns()) }}

with strata as (
    select * from {{ ref('int_churnline__campaign_strata') }}
    where risk_band > 0
),

effects as (
    {{ churnline.estimate_treatment_effects('strata', by='scenario, arm, risk_band') }}
)

select * from effects
order by scenario, arm, risk_band
