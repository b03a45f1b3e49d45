{{ config(enabled=churnline.builds_cohorts()) }}

{% set late_feeds = ref('int_churnline__late_feeds') if churnline.get_input_mode() == 'events' %}
{% set subscriptions = ref('stg_churnline__subscriptions') if churnline.has_input('subscriptions') %}
{% set attributes = ref('stg_churnline__attributes') if churnline.has_input('attributes') %}
{% set time_column = churnline.quote_literal(churnline.get_setting('event_time_column')) %}

with settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

{% if churnline.has_input('events') %}
    events as (
        select * from {{ ref('int_churnline__event_span') }}
    ),
{% endif %}

-- covers_from is the first prediction date for which an input has enough history for the features.
coverage as (
    select null::string as input, null::date as starts_on, null::date as covers_from
    {% if churnline.has_input('events') %}
        union all
        select
            'events' as input,
            events.first_event_on as starts_on,
            greatest(events.first_event_on + settings.observation_days, events.first_known_on + 1)
                as covers_from
        from events cross join settings
    {% endif %}
    {% if churnline.get_input_mode() == 'events' %}
        union all
        select
            'events, in its type "' || event_type || '",' as input,
            starts_on,
            starts_on + observation_days as covers_from
        from {{ late_feeds }} cross join settings
    {% endif %}
    {% if churnline.has_input('subscriptions') %}
        union all
        select
            'subscriptions' as input,
            min(started_on) as starts_on,
            min(started_on + observation_days) as covers_from
        from {{ subscriptions }} cross join settings
    {% endif %}
    {% if churnline.has_input('attributes') %}
        union all
        select
            'attributes' as input,
            min(churnline_valid_from)::date as starts_on,
            (min(churnline_valid_from) - interval 1 microsecond)::date + 1 as covers_from
        from {{ attributes }}
    {% endif %}
),

data_end as (
    select
        case
            {% if churnline.has_input('events') %}
                when events.last_event_on is null then {{ churnline.build_error_expression(
                    'Input events has no row with a customer id{}. Check the id and time columns.',
                    "coalesce(' before complete_before, ' || settings.complete_before, '')"
                ) }}
                when settings.complete_before is not null then settings.complete_before
                when events.future_events > 0 or events.late_outliers > 0 then {{ churnline.build_error_expression(
                    'Input events, column "{}": {:,} outlier row(s) {}, such as one of customer {} on {}.
                    Using that date as complete_before would label the preceding inactivity as churn.
                    Correct the rows, or set complete_before to the actual end date of the data.',
                    time_column,
                    'greatest(events.future_events, events.late_outliers)',
                    "coalesce('long after regular activity ends, ' || events.last_regular_event_on, 'in the future')",
                    'events.last_customer_id',
                    'events.last_event_on'
                ) }}
                else events.last_event_on
            {% else %}
                when settings.complete_before is not null then settings.complete_before
                else {{ churnline.build_error_expression(
                    'Input subscriptions does not determine complete_before, since periods may end in the future.
                    Set complete_before to the export date.'
                ) }}
            {% endif %}
        end as complete_before
    from settings
    {% if churnline.has_input('events') %}
        cross join events
    {% endif %}
)

select
    data_end.complete_before,
    max(coverage.covers_from) as covers_from,
    max_by(coverage.input, (coverage.covers_from, coverage.input))
    filter (where coverage.covers_from is not null) as youngest_input,
    max_by(coverage.starts_on, (coverage.covers_from, coverage.input))
    filter (where coverage.covers_from is not null) as youngest_input_starts_on,
    max(coverage.covers_from) filter (where coverage.input like 'events%') as events_cover_from
from coverage
cross join data_end
group by data_end.complete_before
