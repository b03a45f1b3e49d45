{{ config(enabled=churnline.has_features()) }}

{% if churnline.has_input('events') %}

    {% set prefixes = churnline.get_event_column_prefixes().values() | list %}

    with outages as (
        select * from {{ ref('int_churnline__outages') }}
        -- If the whole feed stopped, no live customer is scored from events, and every feature is valid for the rest.
        qualify coalesce(outage_from < min(if(is_whole_feed and is_ongoing, outage_from, null)) over () - 7, true)
    ),

    event_types as (
        select * from {{ ref('stg_churnline__event_types') }}
    ),

    type_names as (
        select * from {{ ref('int_churnline__event_types') }}
    ),

    event_days as (
        select * from {{ ref('int_churnline__event_days') }}
    ),

    features as (
        select * from {{ ref('int_churnline__feature_catalogue') }}
    ),

    stopped_types as (
        select
            {% for prefix in prefixes %}
                sum(event_days.extra_{{ loop.index }}) > 0 as has_extra_{{ loop.index }},
            {% endfor %}
            type_names.suffix,
            type_names.has_amount,
            outages.shrinks_totals,
            event_types.is_listed
        from outages
        left join event_types on outages.event_type = event_types.event_type
        left join type_names on event_types.type_key = type_names.type_key
        left join event_days on event_types.type_key is not distinct from event_days.type_key  -- noqa: ST11
        where outages.is_ongoing and not outages.is_whole_feed
        group by all
    )

    select distinct features.position, features.feature
    from features
    cross join stopped_types
    where
        features.input = 'events' and not features.is_excluded
        and case
            {% for prefix in prefixes %}
                when features.event_column = {{ churnline.quote_literal(prefix) }} then has_extra_{{ loop.index }}
            {% endfor %}
            when features.event_type_suffix is not null then features.event_type_suffix = suffix
            when features.feature like 'amount%' then shrinks_totals and has_amount
            else shrinks_totals and (is_listed or {{ not churnline.get_list_setting('activity_types') }})
        end

{% elif churnline.get_input_mode() == 'panel' %}

    select 0 as position, unnest(origin ->> '$.stopped_features[*]') as feature
    from {{ ref('stg_churnline__panel_origin') }}

{% else %}

    -- depends_on: {{ ref('stg_churnline__settings') }}
    select 0 as position, null::string as feature
    where false

{% endif %}
