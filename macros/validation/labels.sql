{# With churned_value, rejects a label that is read as retained and seems to mean churned or unknown. #}
{% macro validate_retained_labels(input_name) -%}
    {% set churned_values = churnline.get_list_setting('churned_value') %}
    {% set sql %}
        with labels as (
            select churnline_retained_label as label, count(*) as row_count from {{ this }}
            where label is not null
            group by label
            qualify count(*) over () > 1
        )

        select label, row_count from labels
        where
            regexp_matches(
                label,
                'churn|cancel|terminat|attrit|lapse|expire|inactive|unpaid|non.?pay'
                || '|\b(true|lost|left|gone|closed|unknown|pending|tbd)\b'
            )
            and not regexp_matches(label, '^(not?|never|non.?churn)([^a-z]|churn|er|ed|$)')
            {% for value in churned_values %}
                or regexp_matches(label, '^\D{5,}$')
                and damerau_levenshtein(label, lower({{ churnline.quote_literal(value) }})) = 1
            {% endfor %}
        order by row_count desc, label asc
        limit 1
    {% endset %}
    {% set row = churnline.fetch_first_row(sql) if churned_values and not churnline.is_score_only() %}
    {% if row %}
        {{ churnline.raise_validation_error(
            'Input ' ~ input_name ~ ', column "' ~ churnline.get_setting('label_column') ~ '": '
            ~ churnline.format_count(row.row_count, 'row') ~ ' with the label "' ~ row.label | truncate(60)
            ~ '" would count as retained. If it means churned, add it to churned_value. If it means unknown, leave'
            ~ ' it blank. Otherwise, give those rows the label of retained customers.'
        ) }}
    {% endif %}
{%- endmacro %}
