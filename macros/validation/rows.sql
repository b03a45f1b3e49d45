{# Staging models flag invalid rows in the column churnline_problem, and a post-hook then raises an error. #}

{% macro build_row_error(column, complaint, advice) -%}
    {{ churnline.build_struct(
        column_name=churnline.quote_literal(column.name), complaint=churnline.quote_literal(complaint),
        advice=churnline.quote_literal(advice), value=column.sql ~ '::string'
    ) }}
{%- endmacro %}


{% macro validate_rows(input_name, named_by='customer_id', relation=none, among='true') -%}
    {% set relation = relation or this %}
    {% set first_error = churnline.fetch_first_row(
        'select churnline_problem.* from ' ~ relation ~ ' where churnline_problem is not null and ' ~ among ~ ' limit 1'
    ) %}
    {% if first_error %}
        {% set column, complaint, advice, value = first_error.values() %}
        {% set sql %}
            select count(*) as bad_rows, min(row_num) as row_num, min_by(name, row_num) as name
            from (
                select {{ churnline.generate_row_number() }} as row_num, {{ named_by }} as name,
                    {{ among }} as is_checked, churnline_problem
                from {{ relation }}
            )
            where
                is_checked and churnline_problem.column_name = {{ churnline.quote_literal(column) }}
                and churnline_problem.complaint = {{ churnline.quote_literal(complaint) }}
        {% endset %}
        {% set summary = churnline.fetch_first_row(sql) %}
        {% set message -%}
            Input {{ input_name }}, column "{{ column }}": {{ churnline.format_count(summary.bad_rows, 'row') }}
            {{- ' ' }}with {{ complaint }}. {{ 'For example, a row' if churnline.is_spark() else 'The first is row ' ~ summary.row_num }}
            {%- if summary.name is not none %} ({{ named_by }} {{ summary.name | string | truncate(60) }}){% endif %}
            {%- if value is none %}, where it is blank
            {%- else %}, which contains "{{ value | string | truncate(60) }}"{% endif %}. {{ advice }}
            {%- if input_name in churnline.list_history_inputs() %} To skip such rows, raise skip_bad_rows.{% endif %}
        {%- endset %}
        {{ churnline.raise_validation_error(message) }}
    {% endif %}
{%- endmacro %}


{% macro list_history_inputs() -%}
    {{ return(['events', 'subscriptions', 'attributes', 'extra_features']) }}
{%- endmacro %}


{#
    Filter that drops the invalid rows of the CTE `rows` if their share is at most skip_bad_rows. Otherwise all are
    kept, so that validation fails.
#}
{% macro is_row_retained(rows, among='true') -%}
    {%- if churnline.get_setting('skip_bad_rows') | float > 0 -%}
        churnline_problem is null or not ({{ among }}) or (
            select avg(if(churnline_problem is null, 0, 1)) from {{ rows }} where {{ among }}
        ) > {{ churnline.get_setting('skip_bad_rows') | float }}
    {%- else -%}
        true
    {%- endif -%}
{%- endmacro %}


{# The event log is scanned once, into this table. Rescan it for details only if a null event_on flags an error. #}
{% macro validate_events(events) -%}
    {% if churnline.fetch_first_row('select 1 from ' ~ this ~ ' where event_on is null limit 1') %}
        {{ churnline.validate_rows('events', relation=events, among='customer_id is not null') }}
    {% endif %}
{%- endmacro %}


{# Fast checks that rule out duplicates in most inputs: key[0] is strictly increasing, or all key hashes differ. #}
{% macro may_have_duplicates(key) -%}
    {{ return(churnline.fetch_first_row(
        'select 1 from ' ~ this ~ ' qualify ' ~ key[0] ~ ' <= lag(' ~ key[0] ~ ') over () limit 1'
    ) and churnline.fetch_first_row(
        'select 1 from (select hash(' ~ key | join(', ') ~ ') as key from ' ~ this ~ ')'
        ~ ' qualify key = lag(key) over (order by key) limit 1'
    )) }}
{%- endmacro %}


{# Raises a validation error if two rows that satisfy `among` have the same `key`. #}
{% macro validate_unique_key(input_name, key, advice, among='true') -%}
    {% set key_sql = key | join(', ') %}
    {% set sql %}
        with duplicate_keys as (
            select {{ key_sql }} from {{ this }} where {{ among }} group by all having count(*) > 1
        ),

        numbered as (
            select {{ churnline.generate_row_number() }} as row_num, {{ among }} as is_checked, {{ key_sql }}
            from {{ this }}
        )

        select
            count(*) over () as bad_rows,
            row_num,
            lead(row_num) over (partition by {{ key_sql }} order by row_num) as next_row_num,
            {{ key_sql }}
        from numbered
        semi join duplicate_keys on
            numbered.is_checked
            {% for column in key %}
                and numbered.{{ column }} is not distinct from duplicate_keys.{{ column }}
            {% endfor %}
        order by row_num
        limit 1
    {% endset %}
    {% set duplicate = churnline.fetch_first_row(sql) if churnline.is_spark() or churnline.may_have_duplicates(key) %}
    {% if duplicate %}
        {% set key_values = [] %}
        {% for column in key if duplicate[column] is not none %}
            {% do key_values.append(column.removeprefix('churnline_') ~ ' "' ~ duplicate[column] | string | truncate(60) ~ '"') %}
        {% endfor %}
        {{ churnline.raise_validation_error(
            'Input ' ~ input_name ~ ': ' ~ churnline.format_count(duplicate.bad_rows, 'row')
            ~ ' with a duplicate key. For example, '
            ~ ('two rows' if churnline.is_spark() else 'rows ' ~ duplicate.row_num ~ ' and ' ~ duplicate.next_row_num)
            ~ ' both have ' ~ key_values | join(' and ') ~ '. ' ~ advice
        ) }}
    {% endif %}
{%- endmacro %}
