{{ config(materialized='view', enabled=churnline.has_input('events')) }}

{% set profile = ref('stg_churnline__events_profile') %}
{% set demo_events = ref('demo_churnline__events') if churnline.is_demo() %}

{% set input = churnline.open_profiled_input('events', profile, default=demo_events) %}
{% set id = churnline.get_field(input, 'id') %}
{% set time = churnline.get_field(input, 'time') %}
{% set loaded = churnline.get_field(input, 'loaded') %}
{% set type = churnline.get_field(input, 'type') %}
{% set price = churnline.get_field(input, 'price') %}
{% set factors = [churnline.get_field(input, 'amount')] + ([price] if price.exists else []) %}
{% set file = churnline.find_column(input, 'churnline_file') %}
{% set extras = [] %}
{% for name in churnline.get_event_column_prefixes() %}
    {% do extras.append(churnline.get_field(input, 'extra_' ~ loop.index)) %}
{% endfor %}

with typed as (
    select
        *,
        {{ churnline.read_date(time) }} as event_on,
        {{ churnline.read_date(loaded) }} as loaded_on,
        {% for factor in factors %}
            nullif({{ churnline.read_number(factor) }}, 'nan'::double) as factor_{{ loop.index }},
        {% endfor %}
        {% for extra in extras %}
            ({{ churnline.read_feature(extra) }}){{ '::integer::double' if extra.parse_options.read_as == 'boolean' }}
                as extra_{{ loop.index }},
        {% endfor %}
        factor_1 {{ '* factor_2' if price.exists }} as amount
    from {{ input.sql }}
),

checked as (
    select
        {{ id.sql }} as raw_id,
        {{ type.sql }}::string as given_type,
        {{ churnline.read_id(id) }} as customer_id,
        event_on,
        greatest(event_on, loaded_on) as known_on,
        amount,
        {% if churnline.has_event_files() %}
            -- Read only by stg_churnline__event_overlap.
            {{ file.sql }} as file,
            {{ churnline.read_time(time) }} as event_at,
            hash(
                {% for column in input.columns
                    if not column.parse_options.fields and not column.name.startswith('churnline_') %}
                    {{ column.sql }},
                {% endfor %}
                {% for extra in extras %}
                    extra_{{ loop.index }},
                {% endfor %}
                round(amount, 6)
            ) as other_columns_hash,
        {% endif %}
        {% for extra in extras %}
            extra_{{ loop.index }},
        {% endfor %}
        case
            {{ churnline.when_not_a_time(time, 'event_on') }}
            {{ churnline.when_not_a_time(loaded, 'loaded_on') }}
            {% for factor in factors %}
                {{ churnline.when_not_a_number(factor, 'factor_' ~ loop.index) }}
            {% endfor %}
            when abs(amount) >= 1e13
                then {{ churnline.build_row_error(
                    factors[0], 'an amount of 1e13 or more', 'Correct it, or use a larger unit.'
                ) }}
        end as churnline_problem
    from typed
)

select * from checked
where {{ churnline.is_row_retained('checked', among='customer_id is not null') }}
