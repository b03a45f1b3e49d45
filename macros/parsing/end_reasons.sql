{# End reasons of subscription periods, compared case-insensitively. A missing one is called (blank). #}

{% macro normalize_end_reason(reason) -%}
    {{ churnline.fold_case(churnline.read_word({'sql': churnline.quote_literal(reason)})) }}
{%- endmacro %}


{% macro is_among_reasons(setting) -%}
    (false{% for reason in churnline.get_list_setting(setting) %} or coalesce(end_reason, '(blank)') = {{ churnline.normalize_end_reason(reason) }}{% endfor %})
{%- endmacro %}


{# A misspelt reason would silently change the labels. #}
{% macro validate_end_reasons() -%}
    {% for setting in ['churn_reasons', 'pause_reasons'] if not churnline.is_empty_run() %}
        {% for reason in churnline.get_list_setting(setting) %}
            {% set period = churnline.fetch_first_row(
                'select end_kind from ' ~ this ~ " where coalesce(end_reason, '(blank)') = " ~ churnline.normalize_end_reason(reason) ~ ' limit 1'
            ) %}
            {% if not period %}
                {% set reasons = churnline.fetch_rows('select distinct end_reason from ' ~ this ~ ' where end_reason is not null order by 1') %}
                {{ churnline.raise_validation_error(
                    'Setting ' ~ setting ~ ' contains "' ~ reason ~ '", which no period has. The reasons are: '
                    ~ (reasons | join(', ', 'end_reason') | truncate(600) or 'none') ~ '.'
                ) }}
            {% elif setting == 'churn_reasons' and period.end_kind == 'pause' %}
                {{ churnline.raise_validation_error(
                    'The reason "' ~ reason ~ '" is in both churn_reasons and pause_reasons. Keep it in one.'
                ) }}
            {% endif %}
        {% endfor %}
    {% endfor %}
{%- endmacro %}
