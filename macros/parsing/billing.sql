{# Parsing of the statuses, intervals, currencies and dates of billing exports. #}

{#
    The states of a subscription or an invoice, and the statuses that usually mean each. `overdue` is still served while
    payment is retried. `expired` is ended, unless a later version replaced it. `void` never ran.
#}
{% macro get_usual_statuses() -%}
    {{ return({
        'active': 'active live current running ongoing subscribed renewed reactivated paying in_force',
        'paid': 'paid settled succeeded',
        'overdue': 'past_due overdue open payment_due dunning in_dunning',
        'trial': 'trial trialing trialling in_trial on_trial free_trial',
        'cancelling': 'non_renewing cancelling canceling pending_cancel pending_cancellation scheduled_cancel scheduled_to_cancel',
        'paused': 'paused suspended on_hold frozen',
        'unpaid': 'unpaid not_paid uncollectible delinquent payment_failed failed',
        'ended': 'cancelled canceled ended terminated churned closed inactive deactivated lapsed deleted',
        'expired': 'expired superseded',
        'future': 'future',
        'void': 'void voided draft incomplete incomplete_expired',
    }) }}
{%- endmacro %}


{# `billing_values` holds the vendor's rows of stg_churnline__billing_values, which take precedence. #}
{% macro read_state(column, billing_values=[]) -%}
    {%- set meanings = {} -%}
    {%- for state, statuses in churnline.get_usual_statuses().items() -%}
        {%- do meanings.update(dict.fromkeys(statuses.split(), state)) -%}
    {%- endfor -%}
    {%- for row in billing_values if row.field == 'status' -%}
        {%- do meanings.update({row.value: row.meaning}) -%}
    {%- endfor -%}
    {%- if not column.exists -%}
        'active'
    {%- else -%}
        case {{ churnline.read_keyword(column) }}
            when '' then 'active'
            {%- for status, state in meanings.items() %}
            when {{ churnline.quote_literal(churnline.normalize_name(status)) }} then '{{ state }}'
            {%- endfor %}
            else 'unknown'
        end
    {%- endif -%}
{%- endmacro %}


{# Whether the value of `column` has `meaning` in `billing_values`. #}
{% macro has_meaning(column, meaning, billing_values) -%}
    (false
    {%- for row in billing_values if row.meaning == meaning and row.field in column.parse_options.get('fields', []) %}
        or {{ churnline.read_keyword(column) }} = {{ churnline.quote_literal(churnline.normalize_name(row.value)) }}
    {%- endfor -%}
    )
{%- endmacro %}


{# Lowercase text with no separators, so that "Past due" equals "past_due". A missing value is ''. #}
{% macro read_keyword(column) -%}
    coalesce({{ churnline.replace_regex('lower(' ~ churnline.read_non_missing(column) ~ ')', '[\\s\\p{Zs}_.-]', '') }}, '')
{%- endmacro %}


{% macro read_currency(column) -%}
    upper({{ churnline.fold_case(churnline.read_non_missing(column)) }})
{%- endmacro %}


{# The length in months of an interval such as "year", "Quarterly", "every 3 months", "P1M" or "12". #}
{% macro parse_interval_months(keyword) -%}
    {%- set count = "try_cast(regexp_extract(" ~ keyword ~ ", '[0-9]+', 0) as double)" -%}
    case
        {%- for unit, months in {
            'd|days?|daily': '12 / 365',
            'w|wk|weeks?|weekly': '12 / 52',
            'biweekly|fortnight(ly)?': '24 / 52',
            'm|mo|mon|months?|monthly': '1',
            'q|quarters?|quarterly': '3',
            'semiannual(ly)?|halfyear(ly)?': '6',
            'y|yr|years?|yearly|annual(ly)?': '12',
            'biennial(ly)?': '24',
        }.items() %}
        when {{ churnline.matches_regex(keyword, '(p|per|every|billed)?([1-9]\\d*)?(' ~ unit ~ ')') }}
            then coalesce({{ count }}, 1) * {{ months }}
        {%- endfor %}
        when {{ churnline.matches_regex(keyword, '1|2|3|4|6|12|18|24|36') }} then {{ count }}
        when {{ churnline.matches_regex(keyword, '30|31|90|180|365') }} then round({{ count }} / 30.4)
    end
{%- endmacro %}


{#
    `column`, prepared for read_time. The placeholders that systems write for no date, such as 1970-01-01, become NULL
    if `is_optional`. The times of a billing_system are in UTC, even where they have no offset.
#}
{% macro prepare_billing_time(column, is_optional=true) -%}
    {% set text, prepared = column.sql ~ '::string', dict(column) %}
    {% if column.exists and churnline.has_billing_system() and churnline.get_setting('time_zone') != 'UTC'
        and (column.type == 'VARCHAR' or column.type in ['TIMESTAMP', 'TIMESTAMP_S', 'TIMESTAMP_MS', 'TIMESTAMP_NS']) %}
        {% set is_naive = churnline.matches_regex(text, '\\d{4}-\\d\\d-\\d\\d[ T][\\d:.]+') %}
        {% do prepared.update(type='VARCHAR', sql='(' ~ text ~ ' || if(' ~ is_naive ~ ", 'Z', ''))") %}
    {% endif %}
    {% if column.exists and is_optional %}
        {% set is_placeholder = churnline.matches_padded(
            text, '0([.]0+)?|(0000-00-00|(0001|1753|1900|1970)-?01-?01|1899-12-3[01]|1969-12-31|0?1[/.-]0?1[/.-](1900|1970|70))([ T].*)?'
        ) %}
        {% do prepared.update(sql='if(' ~ is_placeholder ~ ', null, ' ~ prepared.sql ~ ')') %}
    {% endif %}
    {{ return(prepared) }}
{%- endmacro %}
