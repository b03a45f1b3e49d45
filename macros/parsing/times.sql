{# Parses dates and times to local time in time_zone. A time without an offset is assumed to be local. #}

{% macro is_temporal(column) -%}
    {{ return(modules.re.fullmatch('DATE|TIMESTAMP[A-Z_ ]*', column.type) is not none) }}
{%- endmacro %}


{% macro read_date(column) -%}
    ({{ churnline.read_time(column) }})::date
{%- endmacro %}


{% macro read_time(column) -%}
    {%- set local_type = churnline.get_timestamp_type('local') -%}
    {%- if 'by_part' in column.get('parse_options', {}) -%}
        {{ churnline.read_by_part(churnline.read_time, column) }}
    {%- elif column.type in ['TIMESTAMP WITH TIME ZONE', 'TIMESTAMPTZ_NS'] -%}
        {{ churnline.to_local_time(column.sql ~ '::' ~ churnline.get_timestamp_type('instant')) }}
    {%- elif churnline.is_temporal(column) or not column.exists -%}
        {{ column.sql }}::{{ local_type }}
    {%- elif churnline.is_numeric(column) -%}
        {%- set digits = 'try_cast(floor(' ~ column.sql ~ ') as bigint)::string' -%}
        coalesce(
            {{ churnline.try_parse_time(digits, [churnline.get_setting('date_format')]) if churnline.get_setting('date_format') else 'null' }},
            {{ churnline.parse_numeric_time(digits) }}
        )
    {%- else -%}
        {%- set text = churnline.read_text(column) -%}
        {%- set instant = churnline.replace_regex(churnline.replace_regex(text, ' ?(Z|UTC)$', 'Z'), ' [+]', '+') -%}
        {# Match the format first: a plain cast would parse 03/04/26 as the year 3 and drop a UTC offset. -#}
        case
            when {{ churnline.matches_regex(column.sql ~ '::string', '\\d{4}-\\d\\d?-\\d\\d?([ T][\\d:.]+)?') }}
                then try_cast({{ column.sql }}::string as {{ local_type }})
            when {{ churnline.matches_regex(text, '\\d{4}[-/]\\d\\d?[-/]\\d\\d?([ T][\\d:.]+)?') }}
                then try_cast(replace({{ text }}, '/', '-') as {{ local_type }})
            when {{ churnline.matches_regex(text, '\\d{4}-\\d\\d-\\d\\d[ T][\\d:.]+ ?(Z|UTC|[+-][\\d:]+)') }}
                then {{ churnline.to_local_time(
                    "try_cast(replace(" ~ instant ~ ", ' -', '-') as " ~ churnline.get_timestamp_type('instant') ~ ")"
                ) }}
            when {{ churnline.matches_regex(text, '\\d{4}-\\d\\d-\\d\\d[ T][\\d:.]+ (' ~ churnline.get_zone_offsets() | join('|') ~ ')') }}
                then {{ churnline.parse_time_with_zone_name(text) }}
            when {{ text }} = 'infinity' then '9999-12-31 12:00:00'::{{ local_type }}
            else coalesce(
                {{ churnline.try_parse_time(text, churnline.list_time_formats(column)) }},
                {{ churnline.parse_numeric_time(churnline.replace_regex(text, '[.]\\d+$', '')) }}
            )
        end
    {%- endif -%}
{%- endmacro %}


{# Parses 20260331, 20260331235959, or Unix time in seconds, milliseconds, microseconds or nanoseconds. #}
{% macro parse_numeric_time(digits) -%}
    {%- set date_pattern = '(19|2[01]|99)\\d\\d(0[1-9]|1[0-2])[0-3]\\d' -%}
    {%- set seconds = 'try_cast(' ~ digits ~ ' as bigint) / power(1000, floor((length(' ~ digits ~ ') - 9) / 3))' -%}
    case
        when {{ churnline.matches_regex(digits, date_pattern ~ '(\\d{4}|\\d{6})?') }}
            then {{ churnline.try_parse_time('rpad(' ~ digits ~ ", 14, '0')", ['%Y%m%d%H%M%S']) }}
        {#- 2026033123 is ambiguous: YYYYMMDDHH or Unix seconds. #}
        when {{ churnline.matches_regex(digits, '20[0-3]\\d(0[1-9]|1[0-2])[0-3]\\d[0-2]\\d') }} then null
        when {{ churnline.matches_regex(digits, '([3-9]|[1-3]\\d|4[01])\\d{8}(\\d{3}){0,3}') }}
            then {{ churnline.to_local_time(churnline.epoch_to_timestamp(seconds)) }}
    end
{%- endmacro %}


{% macro parse_time_with_zone_name(text) -%}
    {%- set with_offset -%}
        {{ churnline.replace_regex(text, ' [A-Z]+$', '') }} || case {{ churnline.replace_regex(text, '^.* ', '') }}
            {%- for name, hours in churnline.get_zone_offsets().items() %} when '{{ name }}' then '{{ '%+03d:00' % hours }}'{% endfor %}
        end
    {%- endset -%}
    {{ churnline.to_local_time('try_cast(' ~ with_offset ~ ' as ' ~ churnline.get_timestamp_type('instant') ~ ')') }}
{%- endmacro %}


{#
    UTC offsets in hours. CST is ambiguous (also China), so it needs an American time_zone. IST is omitted as
    ambiguous: India, Ireland or Israel.
#}
{% macro get_zone_offsets() -%}
    {% set offsets = {
        'GMT': 0, 'WET': 0, 'WEST': 1, 'BST': 1, 'CET': 1, 'CEST': 2, 'EET': 2, 'EEST': 3, 'JST': 9, 'AEST': 10,
        'AEDT': 11, 'EDT': -4, 'EST': -5, 'CDT': -5, 'MDT': -6, 'MST': -7, 'PDT': -7, 'PST': -8,
    } %}
    {% set is_american = (churnline.get_setting('time_zone') | string).startswith(('America/', 'US/', 'Canada/')) %}
    {{ return(dict(offsets, CST=-6) if is_american else offsets) }}
{%- endmacro %}


{# Each failed format has a per-row cost on Spark, so only date_format is tried there. #}
{% macro list_time_formats(column) -%}
    {% set date_formats = [] %}
    {% if churnline.get_setting('date_format') %}
        {% do date_formats.append(churnline.get_setting('date_format')) %}
    {% elif not churnline.is_spark() %}
        {% set order = {'day first': ['%d', '%m'], 'month first': ['%m', '%d']}.get(column.parse_options.get('date_order')) %}
        {# %y precedes %Y, which would parse 26 as the year 26. #}
        {% for year in ['%y', '%Y'] %}
            {% for separator in '/.-' if order %}
                {% do date_formats.append((order + [year]) | join(separator)) %}
            {% endfor %}
            {% do date_formats.extend(['%d-%b-' ~ year, '%d %b ' ~ year]) %}
        {% endfor %}
        {% do date_formats.extend(['%d %B %Y', '%b %d, %Y', '%B %d, %Y', '%b %d %Y', '%B %d %Y', '%Y.%m.%d']) %}
        {% do date_formats.append('%Y-%m-%d') %}
    {% endif %}

    {% set formats = [] %}
    {% for date in date_formats %}
        {% for time in ['', ' %H:%M', ' %H:%M:%S', ' %I:%M %p', ' %I:%M:%S %p'] if not (time and '%M' in date) %}
            {% do formats.append(date ~ time) %}
        {% endfor %}
    {% endfor %}
    {{ return(formats) }}
{%- endmacro %}
