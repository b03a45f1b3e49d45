{# SQL that raises the error for a history too short for a validation date, with the day counts behind it. #}
{% macro build_short_history_error(folds, billing) -%}
    {% set closes_after = '(' ~ (churnline.get_setting('gap_days') | int + 1 + churnline.get_setting('label_days') | int)
        ~ (' + (select max_break_days from ' ~ billing ~ ')' if billing) ~ ')' %}
    {% set labelled_dates %}
        (
            select count(distinct prediction_date) from {{ folds }}
            where is_churned is not null and unused_reason is distinct from 'not_covered'
        )
    {% endset %}
    {% if churnline.builds_cohorts() %}
        {% set test_date = churnline.get_next_prediction_date(churnline.get_next_prediction_date('covers_from') ~ ' + ' ~ closes_after) %}
        {% set needed_until = '(' ~ test_date ~ ' + ' ~ closes_after ~ ')' %}
        case
            when complete_before < {{ needed_until }} then {{ churnline.build_error_expression(
                'Too little history for the windows. Input {} covers {:,} days, from {} to {}. It needs two
                prediction dates that are {} days apart, one for validation and one for testing, and the second
                has its labels on {}: {:,} days in all. Supply more history, shorten observation_days or
                label_days, or set other prediction_dates.{}',
                'youngest_input', 'complete_before - youngest_input_starts_on', 'youngest_input_starts_on',
                'complete_before', closes_after, needed_until, needed_until ~ ' - youngest_input_starts_on',
                "if(youngest_input like '%type%', ' Or list only the older types in activity_types.', '')"
            ) }}
            else {{ churnline.build_error_expression(
                'Too little history can be used. Input {} is long enough, from {} to {}, but only {} prediction
                date(s) have labelled customers and no outage in their windows. It needs two that are {} days
                apart, one for validation and one for testing. Check for gaps in the input, shorten
                observation_days or label_days, or set other prediction_dates.',
                'youngest_input', 'youngest_input_starts_on', 'complete_before', labelled_dates, closes_after
            ) }}
        end
    {% else %}
        {{ churnline.build_error_expression(
            'Too little history for the windows. Input panel has {} labelled date(s). It needs two that are
            {} days apart, one for validation and one for testing. Supply earlier dates, or set gap_days and
            label_days to the windows that the labels were made with.',
            labelled_dates, closes_after
        ) }}
    {% endif %}
{%- endmacro %}


{# The first possible prediction date on or after `day`. With an explicit list of dates, that is `day` itself. #}
{% macro get_next_prediction_date(day) -%}
    {% set unit = {'monthly': 'month', 'weekly': 'week'}.get(churnline.get_list_setting('prediction_dates') | join) %}
    {{ return("(date_trunc('" ~ unit ~ "', " ~ day ~ ' - 1) + interval 1 ' ~ unit ~ ')::date' if unit else day) }}
{%- endmacro %}
