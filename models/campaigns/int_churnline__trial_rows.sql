{{ config(enabled=churnline.has_campaigns()) }}

{% set campaign_rows = ref('stg_churnline__campaigns') %}
{% set attempts = ref('int_churnline__attempts') if churnline.has_contacts() %}

with costs as (
    select scenario, {{ churnline.select_cost_parameters('raw_costs') }}
    from {{ ref('stg_churnline__costs') }} as raw_costs
),

campaign_outcomes as (
    select * from {{ ref('int_churnline__campaign_outcomes') }}
),

campaigns as (
    select * from {{ ref('churnline__campaigns') }}
),

default_scenario as (
    select if(count(*) = 1, min(scenario), null) as only_scenario from costs
),

-- A repeat contact is part of the treatment whose label window it falls in.
repeat_costs as (
    select first_rows.churnline_row_id as row_id, sum(repeats.churnline_contact_cost) as contact_cost
    from {{ campaign_rows }} as first_rows
    inner join {{ campaign_rows }} as repeats
        on
            first_rows.customer_id = repeats.customer_id
            and first_rows.prediction_date <= repeats.prediction_date
            and first_rows.churnline_label_until > repeats.prediction_date
    where
        repeats.churnline_is_repeat and not repeats.churnline_is_control and first_rows.churnline_is_launched
        {% if attempts %}
            and (
                (repeats.churnline_campaign, repeats.customer_id)
                in (select (campaign, customer_id) from {{ attempts }})
                or first_rows.churnline_campaign not in (select campaign from {{ attempts }})
            )
        {% endif %}
    group by first_rows.churnline_row_id
),

members as (
    select
        campaign_rows.churnline_row_id as row_id,
        campaigns.campaign,
        campaign_rows.churnline_stratum as stratum,
        campaign_rows.churnline_is_launched as is_launched,
        campaign_rows.customer_id,
        campaign_rows.churnline_arm as arm,
        not campaign_rows.churnline_is_control as is_treated,
        coalesce(campaign_rows.churnline_scenario, if(is_treated, campaigns.scenario, null)) as named_scenario,
        campaign_outcomes.is_churned,
        {{ 'attempts.attempt_count is not null' if attempts else 'false' }} as was_attempted,
        {{ 'attempts.reached_on is not null' if attempts else 'false' }} as was_reached,
        campaign_rows.churnline_probability as probability,
        campaign_rows.churnline_value as own_value,
        campaign_rows.churnline_contact_cost + coalesce(repeat_costs.contact_cost, 0) as row_contact_cost,
        campaign_rows.churnline_incentive_cost as row_incentive_cost,
        if(campaign_rows.churnline_probability is null, null, ntile(5) over (
            partition by campaigns.campaign, campaign_rows.churnline_probability is null
            order by campaign_rows.churnline_probability, md5(campaign_rows.customer_id)
        )) as risk_band,
        -- A launched plan records the offer that each holdout customer would have received.
        is_launched
        or count(distinct campaign_rows.churnline_scenario) over (partition by campaigns.campaign, is_treated) > 1
            as has_several_scenarios
    from {{ campaign_rows }} as campaign_rows
    inner join campaign_outcomes on campaign_rows.churnline_row_id = campaign_outcomes.row_id
    inner join campaigns on campaign_rows.churnline_campaign = campaigns.campaign
    left join repeat_costs on campaign_rows.churnline_row_id = repeat_costs.row_id
    {% if attempts %}
        left join {{ attempts }} as attempts
            on campaigns.campaign = attempts.campaign and campaign_rows.customer_id = attempts.customer_id
    {% endif %}
    where
        campaigns.status = 'measured' and campaign_outcomes.is_churned is not null
        and not campaign_rows.churnline_is_repeat
),

named_arms as (
    select members.campaign, members.arm, members.named_scenario, min(costs.scenario) as matching_scenario
    from members
    left join costs on lower(members.arm) = lower(costs.scenario) and not members.is_launched
    where members.is_treated
    group by all
),

-- If any arm name matches a scenario, every arm is treated as a separate offer.
arms as (
    select
        *,
        case
            when matching_scenario is not null then matching_scenario
            when count(matching_scenario) over (partition by campaign, named_scenario) > 0 then arm
            else named_scenario
        end as scenario
    from named_arms
)

-- The control is repeated for each arm that it is compared with.
select
    members.* exclude (arm, named_scenario, has_several_scenarios, row_contact_cost, row_incentive_cost),
    arms.arm,
    arms.scenario,
    coalesce(members.own_value, costs.customer_value) as customer_value,
    coalesce(members.row_contact_cost, costs.contact_cost) as contact_cost,
    coalesce(members.row_incentive_cost, costs.incentive_cost, 0) as incentive_cost,
    avg(members.is_treated::integer) over (partition by members.campaign, members.stratum, arms.arm, arms.scenario)
        as treated_share,
    -- An arm with only stray calls, such as an e-mail, is taken to have reached everyone.
    avg(if(members.is_treated, members.was_attempted::integer, null))
        over (partition by members.campaign, arms.arm, arms.scenario)
    >= 0.1 as has_call_log
from members
inner join arms
    on
        members.campaign = arms.campaign
        and if(
            members.is_treated,
            members.arm = arms.arm and members.named_scenario is not distinct from arms.named_scenario,
            not members.has_several_scenarios or coalesce(members.named_scenario = arms.named_scenario, true)
        )
-- An arm without a scenario uses the only scenario in costs, if there is exactly one.
cross join default_scenario
left join costs on costs.scenario = coalesce(arms.scenario, default_scenario.only_scenario)
qualify treated_share > 0 and treated_share < 1
