{{ config(enabled=churnline.get_input_mode() == 'events') }}

{#- The command builds in a new database, and makes this check before it publishes. #}
{% set contact_list = adapter.get_relation(this.database, this.schema, 'churnline__contact_list')
    if execute and not churnline.is_spark() %}
{% set has_list = contact_list and churnline.fetch_first_row('select 1 from ' ~ contact_list ~ ' limit 1') %}

with outages as (
    select * from {{ ref('int_churnline__outages') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

event_types as (
    select * from {{ ref('stg_churnline__event_types') }}
),

history as (
    select * from {{ ref('int_churnline__history') }}
),

-- An activity type that stopped is indistinguishable from churn until the latest label and feature windows all start
-- after it stopped.
stopped_type as (
    select
        min_by(coalesce(outages.event_type, '(blank)'), outages.outage_from) as event_type,
        min(outages.outage_from) as outage_from
    from outages
    cross join settings
    left join event_types as types on outages.event_type = types.event_type  -- noqa: ST11
    where
        outages.shrinks_totals and {{ 'types.is_listed' if churnline.get_list_setting('activity_types') else 'true' }}
        and outages.outage_days < settings.observation_days + settings.gap_days + settings.label_days + 31
),

-- An ongoing outage of the whole feed is missing data, not customer inactivity.
stopped_feed as (
    select min(outage_from) as outage_from from outages
    where is_whole_feed and is_ongoing
)

select
    case
        when stopped_type.outage_from < coalesce(stopped_feed.outage_from - 7, history.complete_before)
            then {{ churnline.build_error_expression(
                'Input events has no "{}" events since {}, so their customers would be mislabelled as churners.
                Restore that feed, set complete_before to {}, or list the other types in activity_types.',
                'stopped_type.event_type', 'stopped_type.outage_from - 1', 'stopped_type.outage_from'
            ) }}
        {% if has_list %}
            when stopped_feed.outage_from is not null
                then {{ churnline.build_error_expression(
                    'The contact list was kept, because of feed_stopped: there are no events since {}. Restore the
                    feed, or set complete_before to {}.', 'stopped_feed.outage_from - 1', 'stopped_feed.outage_from'
                ) }}
        {% endif %}
        else least(history.complete_before, stopped_feed.outage_from)
    end as censoring_date
from history
cross join stopped_type
cross join stopped_feed
