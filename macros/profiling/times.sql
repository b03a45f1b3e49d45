{# Detects the format of dates in text. #}

{# 03/04/2026 is ambiguous. Infer the order from a day above 12 in the column, or else in another column. #}
{% macro detect_date_order(input, column) -%}
    {% set column_counts = churnline.count_day_month_evidence(column) %}
    {% if not column_counts.example %}
        {{ return(none) }}
    {% endif %}
    {% for other in [column] + input.columns if other.type == 'VARCHAR' %}
        {% set counts = column_counts if loop.first else churnline.count_day_month_evidence(other) %}
        {% if counts.day_first or counts.month_first %}
            {{ return('day first' if counts.day_first >= counts.month_first else 'month first') }}
        {% endif %}
    {% endfor %}
    {{ churnline.raise_validation_error(
        'Input ' ~ input.name ~ ', column "' ~ column.name ~ '": '
        ~ churnline.format_count(column_counts.dated_rows, 'row')
        ~ ' with a date such as "' ~ column_counts.example ~ '", which could have the day or the month first.'
        ~ ' Set date_format, for example to %d/%m/%Y or %m/%d/%Y.'
    ) }}
{%- endmacro %}


{% macro count_day_month_evidence(column) -%}
    {% set text = churnline.read_text(column) %}
    {% set sql %}
        select
            count(*) as dated_rows,
            min({{ text }}) as example,
            count(*) filter (regexp_matches({{ text }}, '^(1[3-9]|[23]\d)')) as day_first,
            count(*) filter (regexp_matches({{ text }}, '^\d+\D(1[3-9]|[23]\d)')) as month_first
        from {{ column.subquery }}
        where regexp_matches({{ text }}, '^\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})( |$)')
    {% endset %}
    {{ return(churnline.fetch_first_row(sql)) }}
{%- endmacro %}


{# A spreadsheet with the opposite day/month order swaps the fields of 03/04, and leaves 13/04 as text. #}
{% macro validate_day_month_not_swapped(input, column) -%}
    {% set text = churnline.read_text(column) %}
    {% set text_date_pattern = '\\d\\d?[-/.]\\d\\d?[-/.](\\d\\d|\\d{4})( .*)?' %}
    {% set sql %}
        select min(day) filter (where is_text_date) as example
        from (
            select distinct
                {{ churnline.replace_regex(text, '[ T].*', '') }} as day,
                {{ churnline.matches_regex(text, text_date_pattern) }} as is_text_date
            from {{ column.subquery }}
            where {{ churnline.matches_regex(text, text_date_pattern ~ '|\\d{4}-\\d\\d-\\d\\d.*') }}
        ) as days
        having
            count(*) filter (where is_text_date) >= 3
            and count(distinct right(day, 2)) filter (where not is_text_date) >= 2
            and count(*) filter (where not is_text_date) >= 5
            and bool_and(if(
                is_text_date,
                {{ churnline.matches_regex('day', '(\\d+\\D)?(1[3-9]|[23]\\d)\\D.*') }}, right(day, 2) <= '12'
            ))
    {% endset %}
    {% set query_prefix = 'select 1 from ' ~ column.subquery ~ ' where ' %}
    {% set is_mixed = column.type == 'VARCHAR'
        and churnline.fetch_first_row(query_prefix ~ churnline.matches_padded(column.sql, text_date_pattern) ~ ' limit 1')
        and churnline.fetch_first_row(query_prefix ~ churnline.matches_regex(column.sql, '\\d{4}-.*') ~ ' limit 1') %}
    {% set swapped = churnline.fetch_first_row(sql) if is_mixed %}
    {% if swapped %}
        {{ churnline.raise_validation_error(
            'Input ' ~ input.name ~ ', column "' ~ column.name ~ '": every day up to the 12th is a date, and every later'
            ~ ' one is text such as "' ~ swapped.example ~ '". A spreadsheet has swapped day and month wherever it could.'
            ~ ' Supply the file as it was exported, or import that column as text.'
        ) }}
    {% endif %}
{%- endmacro %}


{% macro looks_like_time(text) -%}
    {{ churnline.matches_regex(
        text, '(?s)(\\d{1,4}[-/.]\\d\\d?[-/.]\\d{1,4}|\\d\\d?[- ]\\pL{3,9}[- ]\\d\\d|\\pL{3,9} \\d\\d?,? \\d{4}).*'
    ) }}
{%- endmacro %}
