{# Detects the decimal separator and the currency symbols of numbers in text. #}

{# 1.234 and 1,234 are ambiguous. Use an unambiguous value from the column, or else from another column. #}
{% macro detect_decimal_separator(input, column) -%}
    {% set separator = churnline.get_setting('decimal_separator')
        or {'point': '.', 'comma': ','}.get(column.separator_name)
        or churnline.find_unambiguous_separator(column) %}
    {% if separator %}
        {{ return(separator) }}
    {% endif %}

    {% set text = churnline.read_text(column) %}
    {% set ambiguous = churnline.fetch_first_row(
        'select count(*) as row_count, min(' ~ text ~ ') as example from ' ~ column.subquery
        ~ ' where ' ~ churnline.has_separator(text) ~ ' and ' ~ churnline.is_number(text, '.')
    ) %}
    {% if not ambiguous.row_count %}
        {{ return('.') }}
    {% endif %}

    {% for other in input.columns if other.type == 'VARCHAR' %}
        {% set separator = churnline.find_unambiguous_separator(other) %}
        {% if separator %}
            {{ return(separator) }}
        {% endif %}
    {% endfor %}
    {{ churnline.raise_validation_error(
        'Input ' ~ input.name ~ ', column "' ~ column.name ~ '": ' ~ churnline.format_count(ambiguous.row_count, 'row')
        ~ ' with a number such as "' ~ ambiguous.example ~ '", where the separator could be a decimal or'
        ~ ' a thousands separator. Set decimal_separator to "." or ",".'
    ) }}
{%- endmacro %}


{% macro find_unambiguous_separator(column) -%}
    {% set text = churnline.read_text(column) %}
    {% set sql %}
        select if({{ churnline.is_number(text, '.') }}, '.', ',') as decimal_separator
        from {{ column.subquery }}
        where {{ churnline.has_separator(text) }}
            and {{ churnline.is_number(text, '.') }} != {{ churnline.is_number(text, ',') }}
        limit 1
    {% endset %}
    {{ return(churnline.fetch_first_row(sql).decimal_separator | default(none)) }}
{%- endmacro %}


{% macro has_separator(text) -%}
    (contains({{ text }}, '.') or contains({{ text }}, ','))
{%- endmacro %}


{# Parsing drops currency symbols, so amounts with different ones must differ in the column `currency` too. #}
{% macro validate_currency_symbols(input, column, currency={'sql': 'null'}) -%}
    {% set sql %}
        select min(symbol) as first_symbol, max(symbol) as second_symbol
        from (
            select
                regexp_extract({{ column.sql }}, {{ churnline.quote_literal('\\p{Sc}') }}, 0) as symbol,
                {{ currency.sql }}::string as currency
            from {{ input.sql }}
            where contains({{ column.sql }}, '$') or bit_length({{ column.sql }}) > 8 * length({{ column.sql }})
        ) as amounts
        where symbol != ''
        group by currency
        having min(symbol) != max(symbol)
    {% endset %}
    {% set mixture = churnline.fetch_first_row(sql) if column.type == 'VARCHAR' %}
    {% if mixture %}
        {{ churnline.raise_validation_error(
            'Input ' ~ input.name ~ ', column "' ~ column.name ~ '" mixes currencies, such as ' ~ mixture.first_symbol
            ~ ' and ' ~ mixture.second_symbol ~ '. Convert the amounts to one currency'
            ~ (', or give each row its currency in currency_column, with exchange_rates.' if input.name == 'subscriptions' else '.')
        ) }}
    {% endif %}
{%- endmacro %}
