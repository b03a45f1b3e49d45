{{ config(enabled=churnline.has_scores() and churnline.has_owner_column() or churnline.has_contacts()) }}

{% set live = ref('int_churnline__live_customers') if churnline.has_scores() and churnline.has_owner_column() %}
{% set owners = ref('stg_churnline__owners') if churnline.has_owner_capacities() %}
{% set contacts = ref('stg_churnline__contacts') if churnline.has_contacts() %}

{{ churnline.select_no_findings() }}

{% if live %}
    union all

    select {{ churnline.select_finding(
        'customers_without_owner', "'owner_column'", unowned='count(*) - count(owner)', customers='count(*)'
    ) }}
    from {{ live }}
    having count(*) > count(owner)
{% endif %}

{% if live and owners %}
    union all

    select {{ churnline.select_finding('owners_unmatched', "'owners'", unmatched='count(*)', example='min(owner)') }}
    from {{ owners }}
    anti join (select distinct owner as live_owner from {{ live }}) as live
        on owner_key = {{ churnline.fold_case('live.live_owner') }}
    having count(*) > 0
{% endif %}

{% if contacts %}
    union all

    select {{ churnline.select_finding(
        'contacts_unmatched', "'contacts'", unmatched='count(*) - count(campaign)', calls='count(*)'
    ) }}
    from {{ contacts }}
    where status is distinct from 'planned'
    having count(*) > count(campaign)
{% endif %}
