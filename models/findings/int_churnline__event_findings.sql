{{ config(enabled=churnline.has_input('events')) }}

{% set outages = ref('int_churnline__outages') %}
{% set late_feeds = ref('int_churnline__late_feeds') if churnline.get_input_mode() == 'events' %}

with event_ids as (
    select * from {{ ref('stg_churnline__event_ids') }}
),

event_span as (
    select * from {{ ref('int_churnline__event_span') }}
),

cohort_audit as (
    select * from {{ ref('churnline__cohort_audit') }}
)

select {{ churnline.select_finding(
    'events_without_customer', "'events'",
    anonymous='sum(events) filter (where customer_id is null)',
    events='sum(events)',
) }}
from event_ids
having count(*) > count(customer_id)

union all

select {{ churnline.select_finding('early_stray_events', "'events'") }}
from event_span
where early_outliers > 0

union all

select {{ churnline.select_finding(
    'feed_stopped', "if(is_whole_feed, 'events', event_type)",
    events="if(is_whole_feed, 'events', '\"' || event_type || '\" events')",
    last_day='outage_from - 1',
    consequence="if(is_whole_feed, 'events score no live customer', 'the features that count them are excluded')",
) }}
from {{ outages }}
where is_ongoing and (is_whole_feed or event_type is not null)
qualify is_whole_feed or not bool_or(is_whole_feed) over ()

union all

select {{ churnline.select_finding('feed_outage', "'events'") }}
from {{ outages }}
where
    is_whole_feed and not is_ongoing
    and exists (select 1 from cohort_audit where not_covered > 0)

{% if churnline.get_input_mode() == 'events' %}
    union all

    select {{ churnline.select_finding('feed_began_late', 'event_type') }}
    from {{ late_feeds }}
{% endif %}
