{{ config(enabled=churnline.has_campaigns()) }}

with policies as (
    select * from {{ ref('churnline__uplift_policies') }}
),

arm_balance as (
    select * from {{ ref('int_churnline__arm_balance') }}
),

scenarios as (
    select * from {{ ref('churnline__scenarios') }}
)

select {{ churnline.select_finding('recorded_after_contact', 'feature') }}
from arm_balance
where not is_balanced and feature != 'probability'

union all

select {{ churnline.select_finding(
    'uplift_beats_risk', 'scenario',
    by_uplift='max(profit_per_customer)',
    by_risk='max_by(profit_per_customer - gain_over_risk, profit_per_customer)',
) }}
from policies
where
    is_recommended
    and scenario in (select scenario from scenarios where measured_from is null)
group by scenario

union all

select {{ churnline.select_finding(
    'uplift_is_no_better', "'uplift'",
    severity='warning' if churnline.get_setting('contact_by') == 'uplift' else 'note',
) }}
from policies
where {{ churnline.is_analysis_enabled('uplift') or churnline.get_setting('contact_by') == 'uplift' }}
having not bool_or(is_recommended)

union all

select {{ churnline.select_finding(
    'analysis_not_run', "'uplift'",
    analysis="'uplift'",
    needs="'measured campaigns with 200 customers in each arm, and a feature column'",
) }}
where {{ churnline.is_analysis_enabled('uplift') }} and not exists (select 1 from policies)
