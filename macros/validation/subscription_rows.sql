{#
    The row checks of stg_churnline__subscriptions, as WHEN branches. `column` maps each field to its column, and
    `optional_dates` and `numbers` map fields to the names of their parsed values.
#}
{% macro when_invalid_subscription(column, optional_dates, numbers) -%}
    {{ churnline.when_no_id(column.id) }}
    {{ churnline.when_not_a_time(column.start, 'started_at') }}
    {{ churnline.when_not_a_time(column.end, 'ended_at', may_be_blank=true) }}
    {{ churnline.when_not_a_time(column.valid_from, 'valid_from') }}
    {% for field, name in optional_dates.items() %}
        {{ churnline.when_not_a_time(column[field], name, may_be_blank=true) }}
    {% endfor %}
    {{ churnline.when_not_a_number(column.value, 'churnline_value') }}
    {% for field, name in numbers.items() %}
        {{ churnline.when_not_a_number(column[field], name) }}
    {% endfor %}
    when abs(raw_price) >= 1e13
        then {{ churnline.build_row_error(
            column.mrr, 'a revenue of 1e13 or more', 'Correct it, or use a larger unit.'
        ) }}
    when raw_price != round(raw_price) and {{ column.mrr.parse_options.is_whole is true }}
        then {{ churnline.build_row_error(
            column.mrr,
            'a fraction, where billing_system has whole minor units such as cents',
            'Export the amounts unconverted, or rename the column and set mrr_column.'
        ) }}
    when raw_quantity < 0
        then {{ churnline.build_row_error(column.quantity, 'a negative quantity', 'Correct it.') }}
    when interval_count <= 0
        then {{ churnline.build_row_error(column.interval_count, 'a count of 0 or less', 'Correct it.') }}
    when unit_months is null and interval_name != '' and raw_price is not null
        then {{ churnline.build_row_error(
            column.interval,
            'an unknown billing interval',
            'Use month, year, 3 months and so on. If the revenue is monthly already, set interval_column to none.'
        ) }}
    when is_truncated
        then {{ churnline.build_row_error(
            column.is_truncated, 'more items than the export holds', 'Fetch every page of the items.'
        ) }}
    when has_trial_flag is null and {{ churnline.read_non_missing(column.trial) }} is not null
        then {{ churnline.build_row_error(
            column.trial, 'a value that is not a boolean', 'Use 1 and 0, yes and no, or true and false.'
        ) }}
    when ended_at::date < started_at::date
        then {{ churnline.build_row_error(
            column.end,
            'a period that ends before it starts',
            'Correct the dates, or set the end date to null if the period is open.'
        ) }}
{%- endmacro %}
