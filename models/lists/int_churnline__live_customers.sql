{{ config(enabled=churnline.has_scores()) }}

{% set settings = ref('stg_churnline__settings') %}
{% set suppressed = ref('int_churnline__suppressed') if churnline.has_suppress() %}
{% set campaign_rows = ref('stg_churnline__campaigns') if churnline.has_campaigns()
    else ref('stg_churnline__launches') if churnline.reads_launches() %}
{% set campaigns = ref('churnline__campaigns') if churnline.has_campaigns() %}
{% set accounts = ref('int_churnline__accounts') if churnline.has_accounts() %}
{% set owners = ref('stg_churnline__owners') if churnline.has_owner_capacities() %}
{% set attempts = ref('int_churnline__attempts') if churnline.has_contacts() %}
{% set open_contacts = ref('int_churnline__open_contacts') if churnline.has_contacts() %}
{% set lost_shares = ref('int_churnline__lost_shares') if churnline.has_lost_shares() %}

{% if churnline.prices_cutoffs() %}
-- depends_on: {{ ref('int_churnline__sampling_validation') }}
{% endif %}
{% if churnline.has_unmeasured_launches() %}
-- depends_on: {{ ref('int_churnline__launch_validation') }}
{% endif %}
with live as (
    select *, coalesce(prediction_date, current_date) as list_date from {{ ref('int_churnline__live_scores') }}
    qualify list_date = max(list_date) over ()
),

{% if campaign_rows %}
    assignments as (
        select
            live.customer_id,
            campaign_rows.churnline_is_control as is_control,
            coalesce(
                live.list_date < campaign_rows.churnline_label_until,
                {{ "campaigns.status = 'open'" if campaigns else 'true' }}
            ) as is_open,
            live.list_date < greatest(campaign_rows.prediction_date{{ ', attempts.last_attempt_on' if attempts }})
            + settings.cooldown_days as is_in_cooldown
        from live
        inner join {{ campaign_rows }} as campaign_rows on live.customer_id = campaign_rows.customer_id
        {% if campaigns %}
            inner join {{ campaigns }} as campaigns on campaign_rows.churnline_campaign = campaigns.campaign
        {% endif %}
        {% if attempts %}
            left join {{ attempts }} as attempts
                on campaign_rows.churnline_campaign = attempts.campaign and live.customer_id = attempts.customer_id
        {% endif %}
        cross join {{ settings }} as settings
    ),
{% endif %}

exclusions as (
    select customer_id, 'subscription_ended' as reason from live
    where has_left
    {% if churnline.has_suppress() %}
        union all
        select customer_id, 'suppressed' as reason from {{ suppressed }}
    {% endif %}
    {% if campaign_rows %}
        union all
        select customer_id, if(is_control, 'held_out', 'in_cooldown') as reason from assignments
        where if(is_control, is_open, coalesce(is_in_cooldown, is_open))
    {% endif %}
    {% if open_contacts %}
        union all
        select customer_id, 'in_work_queue' as reason from {{ open_contacts }}
    {% endif %}
),

-- launch_count salts the hash, so that each launch has a new holdout. A fixed holdout would soon contain only
-- customers who stay without contact.
launch_counts as (
    {% if campaign_rows %}
        select count(distinct churnline_campaign) as launch_count from {{ campaign_rows }}
    {% else %}
        select 0 as launch_count
    {% endif %}
),

candidates as (
    select
        live.*,
        reasons.reason as left_off_reason,
        {{ 'accounts.owner, accounts.renewal_on' if accounts else 'null::varchar as owner, null::date as renewal_on' }},
        -- A customer who was contacted in a label window that is still open cannot be a control.
        {% if campaign_rows %}
            live.customer_id not in (select assignments.customer_id from assignments where assignments.is_open)
        {% else %}
            true
        {% endif %} as may_be_control
    from live
    left join (select customer_id, max(reason) as reason from exclusions group by customer_id) as reasons
        on live.customer_id = reasons.customer_id
    {% if accounts %}
        left join {{ accounts }} as accounts on live.customer_id = accounts.customer_id
    {% endif %}
),

-- Each customer has a deterministic position in [0, 1), and is held out if it is below holdout_share. With owners, this
-- is systematic sampling down each owner's customers from a hashed offset, so that each list has its share.
positioned as (
    select
        candidates.*,
        settings.holdout_share,
        candidates.list_date + settings.gap_days as last_gap_day,
        candidates.list_date + settings.gap_days + settings.label_days as last_label_day,
        {% if churnline.has_owner_column() %}
            (
                {{ churnline.hash_to_unit_interval("launch_count || ' ' || coalesce(owner, '')") }}
                + settings.holdout_share * row_number() over (
                    partition by owner, left_off_reason is null and may_be_control
                    order by
                        probability * coalesce(customer_value, 1) desc, score desc, md5_number_upper(customer_id) asc
                )
            ) % 1
        {% else %}
            {{ churnline.hash_to_unit_interval("launch_count || ' ' || customer_id") }}
        {% endif %} as holdout_position
    from candidates
    cross join launch_counts
    cross join {{ settings }} as settings
)

select
    live.customer_id,
    live.list_date,
    live.score,
    live.probability,
    live.error,
    live.customer_value,
    {{ 'coalesce(lost_shares.lost_share, 1)' if churnline.has_lost_shares() else '1::double' }} as lost_share,
    md5_number_upper(live.customer_id) as tie_break_hash,
    live.left_off_reason,
    if(live.holdout_position < live.holdout_share and live.may_be_control, 'holdout', 'contact') as arm,
    live.owner,
    {{ 'owners.capacity' if owners else 'null::double' }} as given_capacity,
    -- A renewal that is due today leaves the gap window. One that has passed sets no deadline.
    least(live.last_label_day, case
        when live.renewal_on > live.list_date then live.renewal_on - 1
        when live.renewal_on = live.list_date then live.last_gap_day
    end) as contact_deadline
from positioned as live
{% if owners %}
    left join {{ owners }} as owners on {{ churnline.fold_case('live.owner') }} = owners.owner_key
{% endif %}
{% if churnline.has_lost_shares() %}
    asof left join {{ lost_shares }} as lost_shares on live.mrr >= lost_shares.mrr_from
{% endif %}
