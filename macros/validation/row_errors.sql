{# Row checks shared by several inputs, each a WHEN branch of a CASE. `value` is the parsed column. #}

{% macro when_no_id(column) -%}
    when customer_id is null then {{ churnline.build_row_error(
        column, 'no customer id', 'Give every row an id, or remove the row.'
    ) }}
    when {{ churnline.is_corrupted_id(column) }} then {{ churnline.build_row_error(
        column, 'an id that was rounded or lost', 'Export the ids as text.'
    ) }}
{%- endmacro %}


{% macro when_not_a_number(column, value) -%}
    when (abs({{ value }}) < 'infinity'::double) is not true and {{ churnline.read_non_missing(column) }} is not null
        then {{ churnline.build_row_error(
            column, 'a value that is not a finite number', 'Correct it, or leave it blank.'
        ) }}
{%- endmacro %}


{% macro when_not_a_time(column, value, may_be_blank=false) -%}
    {%- if column.exists or not churnline.can_introspect() -%}
    {{ churnline.when_error_cell(column) if may_be_blank }}
    when
        {{ value }} is null {{ 'and ' ~ churnline.read_non_missing(column) ~ ' is not null' if may_be_blank }}
        or {{ value }} < date '1000-01-01' {{ 'or ' ~ value ~ " >= date '9999-12-31'" if not may_be_blank }}
        then {{ churnline.build_row_error(
            column,
            'an unreadable date' if may_be_blank else 'a missing or unreadable date',
            'Write dates as 2026-03-31, or set date_format.'
        ) }}
    {%- endif -%}
{%- endmacro %}


{% macro when_not_a_label(column) -%}
    {{ churnline.when_error_cell(column) }}
    when is_churned is null and {{ churnline.read_non_missing(column) }} is not null then {{ churnline.build_row_error(
        column,
        'a label that is not yes or no',
        'Use 1 and 0, yes and no, or true and false, and leave it blank where the outcome is not'
        ~ ' known yet. For other words, set churned_value to the one that means churned.'
    ) }}
{%- endmacro %}


{# For a column in which NULL is meaningful, such as an open period or a live customer. #}
{% macro when_error_cell(column) -%}
    when {{ churnline.is_error_cell(column) }} then {{ churnline.build_row_error(
        column, "a spreadsheet's error", 'Correct the formula, or leave the cell blank.'
    ) }}
{%- endmacro %}


{% macro when_not_a_split(column) -%}
    {%- if column.exists -%}
    when split is null and is_churned is not null then {{ churnline.build_row_error(
        column,
        'a missing or unknown split',
        'Use train, validation, test, live or unused. If this column is not a split, rename it.'
    ) }}
    {%- endif -%}
{%- endmacro %}
