{{ config(enabled=churnline.has_campaigns()) }}

with strata as (
    select * from {{ ref('int_churnline__campaign_strata') }}
    where risk_band = 0
),

effects as (
    {{ churnline.estimate_treatment_effects('strata', by='campaign, arm, scenario') }}
)

select * exclude (campaigns) from effects
order by campaign, arm, scenario
