{{ config(
    enabled=churnline.has_contacts(),
    post_hook=churnline.after_build("{{ churnline.validate_rows('contacts') }}"),
) }}

{% set input = churnline.open_profiled_input('contacts', ref('stg_churnline__contacts_profile')) %}
{% set campaign_rows = ref('stg_churnline__campaigns' if churnline.has_campaigns() else 'stg_churnline__launches') %}
{% set campaign = churnline.get_field(input, 'campaign') %}
{% set id = churnline.get_field(input, 'id') %}
{% set time = churnline.get_field(input, 'time') %}
{% set status = churnline.get_field(input, 'status') %}
{% set task_status = churnline.get_field(input, 'task_status') %}

with typed as (
    select
        *,
        row_number() over () as row_index,
        lower({{ churnline.read_non_missing(campaign) }}) as campaign_key,
        {{ churnline.read_id(id) }} as customer_id,
        {{ churnline.read_time(time) }} as contacted_at,
        coalesce(
            {{ churnline.read_contact_status(status) }},
            if({{ churnline.read_contact_status(task_status) }} = 'planned', 'planned', null)
        ) as status
    from {{ input.sql }}
),

assignments as (
    select
        churnline_campaign as campaign,
        customer_id as listed_id,
        prediction_date,
        churnline_label_until as label_until
    from {{ campaign_rows }}
),

-- A row with no campaign belongs to the customer's latest one that was running. A day of slack allows for time zones.
matched as (
    select typed.*, assignments.campaign, assignments.prediction_date
    from typed
    left join assignments
        on
            typed.customer_id = assignments.listed_id
            and coalesce(typed.campaign_key = lower(assignments.campaign), (
                typed.contacted_at >= assignments.prediction_date - 1 and typed.contacted_at < assignments.label_until
            ) is not false)
    qualify row_number() over (
        partition by typed.row_index
        order by
            assignments.prediction_date <= typed.contacted_at desc,
            assignments.prediction_date desc,
            assignments.campaign asc
    ) = 1
)

select
    campaign,
    customer_id,
    contacted_at,
    status,
    prediction_date as launched_on,
    case
        when
            customer_id not in (select listed_id from assignments) and {{ churnline.normalize_id('customer_id') }}
            in (select {{ churnline.normalize_id('listed_id') }} from assignments)
            then {{ churnline.build_row_error(
                id,
                'an id that differs from a listed one only in case, punctuation or leading zeros',
                'Export the ids as text.'
            ) }}
        -- A CRM also logs calls that were never made, or that concern no customer.
        when
            status = 'planned' or campaign_key is null and campaign is null and contacted_at is not null
            and not {{ churnline.is_corrupted_id(id) }}
            then null
        {{ churnline.when_no_id(id) }}
        {{ churnline.when_not_a_time(time, 'contacted_at') }}
        when status is null
            then {{ churnline.build_row_error(status, 'a missing or unknown status', 'Use reached or unreachable.') }}
        when campaign_key not in (select lower(assignments.campaign) from assignments)
            then {{ churnline.build_row_error(
                campaign, 'an unknown campaign', 'Use its name in churnline__campaigns, or leave it blank.'
            ) }}
        when campaign is null
            then {{ churnline.build_row_error(
                id, 'a customer who is not in that campaign', 'Correct the id, or leave the campaign blank.'
            ) }}
        when contacted_at < prediction_date - 1
            then {{ churnline.build_row_error(time, 'a contact before its campaign', 'Correct either.') }}
        when contacted_at >= current_date + 2
            then {{ churnline.build_row_error(time, 'a contact in the future', 'Correct it, or remove the row.') }}
    end as churnline_problem
from matched
order by row_index
