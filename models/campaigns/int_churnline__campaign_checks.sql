{{ config(enabled=churnline.has_campaigns()) }}

{% set history = ref('int_churnline__history') if churnline.builds_cohorts() %}

with campaigns as (
    select * from {{ ref('churnline__campaigns') }}
),

campaign_rows as (
    select * from {{ ref('stg_churnline__campaigns') }}
),

campaign_outcomes as (
    select * from {{ ref('int_churnline__campaign_outcomes') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

-- With no recorded holdout_share, an external trial may have equal arms or any round share.
designs as (
    select
        campaigns.*,
        unnest(if(
            campaigns.holdout_share is null,
            [settings.holdout_share, 1 / arms, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 1 / 3, 0.4, 0.5, 0.8, 0.9],
            [campaigns.holdout_share]
        )) as share
    from campaigns
    cross join settings
),

-- Sample ratio mismatch. This test and the next are at p < 0.001.
arm_ratios as (
    select
        campaign,
        {{ churnline.get_setting('strata_column') is none }}
        and bool_and(abs(control_customers - customers * share) > 0.5 + 3.29 * sqrt(customers * share * (1 - share)))
            as is_mismatched
    from designs
    group by campaign
),

-- Differential attrition: a missing outcome is correlated with the arm. n times r squared is chi-squared.
attrition as (
    select
        churnline_campaign as campaign,
        corr(churnline_is_control::integer, (campaign_outcomes.is_churned is null)::integer) as correlation,
        coalesce(isfinite(correlation) and count(*) * correlation ** 2 > 3.29 ** 2, false)
        and count(*) - count(campaign_outcomes.is_churned) >= 5 as has_differential_attrition
    from campaign_rows
    inner join campaign_outcomes on campaign_rows.churnline_row_id = campaign_outcomes.row_id
    where not churnline_is_repeat
    group by churnline_campaign
)

select
    campaigns.*,
    arm_ratios.is_mismatched,
    coalesce(attrition.has_differential_attrition, false) as has_differential_attrition,
    {% if history %}
        coalesce(label_until > greatest(current_date, history.complete_before), false) as is_early,
    {% else %}
        -- Supplied labels have a window of their own, which label_days need not describe.
        false as is_early,
    {% endif %}
    not is_mismatched and attrition.has_differential_attrition is not true and not is_early as is_valid
from campaigns
inner join arm_ratios using (campaign)
left join attrition using (campaign)
{% if history %}
    cross join {{ history }} as history
{% endif %}
