{{ config(enabled=churnline.has_scores() and (churnline.has_campaigns() or churnline.reads_launches())) }}

{% set campaign_rows = ref('stg_churnline__campaigns' if churnline.has_campaigns() else 'stg_churnline__launches') %}
{% set outcomes = ref('int_churnline__campaign_outcomes') if churnline.has_campaigns() %}
{% set attempts = ref('int_churnline__attempts') if churnline.has_contacts() %}
{% set suppressed = ref('int_churnline__suppressed') if churnline.has_suppress() %}
{% set members = ref('int_churnline__members') if churnline.get_input_mode() == 'subscriptions' %}
{% set accounts = ref('int_churnline__accounts') if churnline.has_accounts() %}

with live as (
    select * from {{ ref('int_churnline__live_scores') }}
),

-- In a plan that has a capacity per owner, the offers without one take no owner's time.
automated_offers as (
    select scenario from {{ ref('churnline__scenarios') }}
    qualify
        plan is not null and max_flagged_per_owner is null
        and count(max_flagged_per_owner) over (partition by plan) > 0
),

attempts as (
    {% if attempts %}
        select * from {{ attempts }}
    {% else %}
        select
            '' as campaign, '' as customer_id, 0 as attempt_count,
            null::date as last_attempt_on, null::date as reached_on
        where false
    {% endif %}
),

-- The call log may be more recent than the other inputs.
today as (
    select greatest(coalesce(max(prediction_date), current_date), (select max(last_attempt_on) from attempts)) as today
    from live
),

-- A customer is worked in their latest campaign only.
launched as (
    select * from {{ campaign_rows }}
    where churnline_is_launched
    qualify row_number() over (
        partition by customer_id
        order by prediction_date desc, churnline_run_id desc nulls last, churnline_campaign desc
    ) = 1
),

excluded as (
    select customer_id from live
    where has_left
    union all
    select customer_id from {{ campaign_rows }}
    where churnline_is_control and churnline_label_until > (select today from today)
    {% if suppressed %}
        union all
        select customer_id from {{ suppressed }}
    {% endif %}
    {% if members %}
        union all
        select customer_id from {{ members }}
        where status = 'already_left' and prediction_date = (select max(prediction_date) from {{ members }})
    {% endif %}
)

select
    launched.churnline_campaign as campaign,
    {% if churnline.has_owner_column() %}
        if(
            launched.customer_id in (select live.customer_id from live), accounts.owner,
            coalesce(accounts.owner, launched.churnline_owner)
        ) as owner,
    {% else %}
        launched.churnline_owner::varchar as owner,
    {% endif %}
    launched.customer_id,
    launched.churnline_scenario as offer,
    launched.churnline_reasons as reasons,
    launched.churnline_expected_saving::double as expected_saving,
    launched.churnline_probability * launched.churnline_value as value_at_risk,
    coalesce(launched.churnline_contact_deadline, launched.churnline_label_until - 1) as contact_deadline,
    coalesce(attempts.attempt_count, 0)::bigint as attempt_count
from launched
cross join today
left join attempts on launched.churnline_campaign = attempts.campaign and launched.customer_id = attempts.customer_id
{% if churnline.has_owner_column() %}
    left join {{ accounts }} as accounts on launched.customer_id = accounts.customer_id
{% endif %}
anti join excluded on launched.customer_id = excluded.customer_id
where
    not launched.churnline_is_control and attempts.reached_on is null
    and coalesce(attempts.attempt_count, 0) < {{ churnline.get_max_attempts() }}
    and contact_deadline >= today.today
    and not exists (select 1 from automated_offers where automated_offers.scenario = launched.churnline_scenario)
    {% if outcomes %}
        and launched.churnline_row_id in (select row_id from {{ outcomes }} where is_churned is null)
    {% endif %}
