{{ config(enabled=churnline.get_input_mode() == 'events' and churnline.has_campaigns()) }}

with campaigns as (
    select * from {{ ref('stg_churnline__campaigns') }}
),

staged_events as (
    select * from {{ ref('stg_churnline__events') }}
),

ids as (
    select * from {{ ref('stg_churnline__event_ids') }}
),

event_types as (
    select * from {{ ref('stg_churnline__event_types') }}
),

participants as (
    select
        churnline_campaign as campaign,
        customer_id,
        prediction_date as launched_on,
        churnline_label_until as label_until,
        churnline_is_control as is_control,
        count(*) filter (where not is_control) over (partition by campaign) as treated,
        count(*) filter (where is_control) over (partition by campaign) as controls
    from campaigns
    where prediction_date is not null
),

-- Per event type, the share of each arm with such an event: over the whole window (the rollup row) and per day.
shares as (
    select
        participants.campaign,
        types.type_key,
        types.event_type,
        events.event_on,
        bool_or(types.is_listed) as is_listed,
        count(distinct participants.customer_id) filter (where not participants.is_control) as reached,
        reached / any_value(participants.treated) as treated_share,
        count(distinct participants.customer_id) filter (where participants.is_control)
        / any_value(participants.controls) as control_share,
        treated_share * any_value(participants.controls) as expected_controls
    from staged_events as events
    inner join ids on events.raw_id = ids.raw_id
    inner join participants
        on
            ids.customer_id = participants.customer_id
            and events.event_on >= participants.launched_on and events.event_on < participants.label_until
    left join event_types as types on events.given_type = types.given_type
    where participants.controls > 0
    group by participants.campaign, types.type_key, types.event_type, rollup (events.event_on)
),

-- A type listed in activity_types is never classified as an offer.
offers as (
    select type_key, event_type
    from shares
    where
        event_on is null and type_key is not null and not is_listed
        and (expected_controls >= 7 or treated_share >= 0.5 and expected_controls >= 3)
        and control_share <= treated_share / 30
),

-- An offer logged under an event type that customers also generate is indistinguishable from their activity.
ambiguous_offers as (
    select min(struct_pack(campaign, event_type, event_on, treated_share, control_share)) as example
    from shares
    anti join offers using (type_key)
    where
        event_on is not null and {{ not churnline.get_list_setting('activity_types') }}
        and treated_share >= 0.4 and expected_controls >= 7 and control_share <= treated_share / 4
)

select distinct type_key, event_type from offers
union all
select null as type_key, {{ churnline.build_error_expression(
    'Input events: on {}, {:.0f}% of the customers contacted by campaign {} have an event{}, against {:.0f}% of its
    holdout. If sending the offer logged it, they would all be labelled as non-churners. Remove those events, or
    assign them a separate event type. If they are customer activity, list the activity types in activity_types.',
    'example.event_on', '100 * example.treated_share', 'example.campaign',
    "coalesce(' \"' || example.event_type || '\"', '')", '100 * example.control_share'
) }} as event_type
from ambiguous_offers
where example is not null
