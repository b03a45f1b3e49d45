{{ config(enabled=churnline.has_campaigns()) }}

{% set scenarios = ref('churnline__scenarios') %}
{% set offer_events = ref('int_churnline__offer_events') if churnline.get_input_mode() == 'events' %}
{% set weights = ref('int_churnline__weights') if churnline.prices_cutoffs() %}

with campaigns as (
    select * from {{ ref('int_churnline__campaign_checks') }}
),

progress as (
    select * from {{ ref('churnline__campaign_progress') }}
),

interim_counts as (
    select
        campaign,
        concat_ws(
            '; ',
            string_agg(format(
                '{:,} of {:,} in {} {}', if(stayed > 0 and churned = 0, stayed, churned), customers, arm,
                if(stayed > 0 and churned = 0, 'are known to have stayed', 'are known to have left')
            ), ', and ' order by is_control, arm),
            format('{:,} were reached', (sum(reached) filter (where not is_control))::bigint)
        ) as so_far
    from progress
    group by campaign
),

offers as (
    select * from {{ ref('int_churnline__offers') }}
)

select {{ churnline.select_finding('arms_do_not_fit', 'campaign') }}
from campaigns
where is_mismatched

union all

select {{ churnline.select_finding(
    'campaign_open', 'campaign',
    until="coalesce(' The last day of its label window is ' || (label_until - 1) || '.', '')",
    so_far="coalesce(so_far, 'its customers are measured in earlier campaigns')",
) }}
from campaigns
left join interim_counts using (campaign)
where status = 'open'

union all

select {{ churnline.select_finding('holdout_contacted', 'campaign') }}
from progress
where is_control and reached > 0

union all

select {{ churnline.select_finding(
    'labelled_early', 'campaign',
    last_day='label_until - 1',
    consequence="if(is_early, 'No list uses its effect until then.', 'Your labels are taken as final.')",
) }}
from campaigns
where status = 'measured' and label_until > current_date

union all

select {{ churnline.select_finding('campaign_has_one_arm', 'campaign') }}
from campaigns
where status = 'one_arm' and customers > 0

union all

select {{ churnline.select_finding(
    'outcomes_missing', 'campaign',
    missing='customers - outcomes',
    consequence="if(
        has_differential_attrition, 'One arm lost more of them, so no list uses its effect.',
        'The arms lost similar shares.'
    )",
) }}
from campaigns
where status = 'measured' and outcomes < customers

union all

select {{ churnline.select_finding('arm_has_no_scenario', 'arm') }}
from offers
where
    not exists (
        select 1 from {{ scenarios }} as scenarios
        where scenarios.measured_arm = offers.arm and coalesce(scenarios.measured_from = offers.scenario, true)
    )
group by arm

union all

select {{ churnline.select_finding(
    'save_rate_contradicted', 'assumed.scenario',
    scenario='assumed.scenario',
    assumed='assumed.save_rate',
    measured='measured.save_rate',
    twin='measured.scenario',
) }}
from {{ scenarios }} as measured
inner join {{ scenarios }} as assumed on measured.measured_from = assumed.scenario
where assumed.save_rate - measured.save_rate > 2 * measured.save_rate_error

{% if churnline.get_input_mode() == 'events' %}
    union all

    select {{ churnline.select_finding('offer_in_the_log', 'event_type') }}
    from {{ offer_events }}
{% endif %}

{% if churnline.prices_cutoffs() %}
    union all

    select {{ churnline.select_finding(
        'contacted_rows_unused', "'campaigns'",
        contacted='count(*) filter (where was_contacted)',
        held_out='count(*) filter (where not was_contacted)',
    ) }}
    from {{ weights }}
    having bool_or(was_contacted)
{% endif %}
