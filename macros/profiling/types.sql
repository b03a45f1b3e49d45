{#
    Type inference for an input's text columns, from all values rather than a sample. Each query covers
    all columns at once, since one query per column would take minutes on a wide table.
#}

{#
    Returns a profile per column name: `kind` and, where applicable, `separator_name` (point or comma)
    and `non_numeric_values`. Also records the spelling variants of each column whose kind is text.
#}
{% macro profile_text_columns(input, columns) -%}
    {% set profiles, remaining, text_columns = {}, [], [] %}
    {% set plain_indexes = churnline.find_plain_number_columns(input, columns) %}
    {% for column in columns %}
        {% do profiles.update({column.name: {'kind': 'plain number' if loop.index0 in plain_indexes else 'text'}}) %}
        {% do remaining.append(column) if loop.index0 not in plain_indexes %}
    {% endfor %}

    {% for row in churnline.infer_text_column_types(input, remaining) %}
        {% do profiles[remaining[row.column_index | int].name].update(kind=row.kind, separator_name=none if input.parts else row.separator_name,
            non_numeric_values=row.non_numeric_values if 'number' in row.kind else none) %}
    {% endfor %}

    {% for column in remaining if profiles[column.name].kind == 'text' %}
        {% do text_columns.append(column) %}
    {% endfor %}
    {% do churnline.detect_spelling_variants(input.sql, text_columns) if text_columns %}
    {{ return(profiles) }}
{%- endmacro %}


{# Fast path: indexes of columns with only plain decimals (-12.5), several times faster to detect and parse. #}
{% macro find_plain_number_columns(input, columns) -%}
    {% set sql %}
        select column_index
        from {{ churnline.unpivot_columns(input.sql, columns) }}
        group by column_index
        having
            bool_and({{ churnline.matches_regex('cell', '-?\\d{1,99}(\\.\\d+)?') }})
            and coalesce(bool_or(not {{ churnline.matches_regex('cell', '-?[1-9]\\d{0,2}\\.\\d{3}') }})
                filter (where contains(cell, '.')), true)
    {% endset %}
    {% set rows = churnline.fetch_rows(sql) if columns and not input.parts and churnline.get_setting('decimal_separator') != ',' else [] %}
    {{ return(rows | map(attribute='column_index') | map('int') | list) }}
{%- endmacro %}


{% macro infer_text_column_types(input, columns) -%}
    {% set sql %}
        with cells as (
            select column_index, {{ churnline.read_non_missing({'sql': 'cell'}) }} as value
            from {{ churnline.unpivot_columns(input.sql, columns) }}
            group by column_index, cell
        ),

        parsed as (
            select
                column_index,
                value,
                {{ churnline.to_half_width('value') }} as half_width,
                {{ churnline.is_number('half_width', '.') }} as is_point_number,
                {{ churnline.is_number('half_width', ',') }} as is_comma_number
            from cells
            where value is not null
        )

        select
            column_index,
            case
                when bool_and(
                    is_point_number or is_comma_number
                    or lower(value) in ('-', '?', 'inf', '-inf', 'infinity', '-infinity')
                    or {{ churnline.matches_regex('value', '#[A-Z/0]+[!?]') }}
                ) then if(bool_or(half_width != value), 'wide number', 'number')
                -- A few non-numeric values in a numeric column, such as "unknown", are treated as missing.
                when
                    count(*) filter (where not is_point_number and not is_comma_number) <= count(*) / 10
                    and count(*) >= 20
                    then 'number'
                when bool_and({{ churnline.parse_boolean('value') }} is not null) then 'boolean'
                when bool_and({{ churnline.looks_like_time('value') }}) then 'time'
                else 'text'
            end as kind,
            case
                when not bool_or({{ churnline.has_separator('half_width') }}) then 'point'
                when bool_and(is_point_number) and not bool_and(is_comma_number) then 'point'
                when bool_and(is_comma_number) and not bool_and(is_point_number) then 'comma'
            end as separator_name,
            {{ 'null' if churnline.is_spark() else
                "array_to_string(min(value, 5) filter (where not is_point_number and not is_comma_number), ', ')"
            }} as non_numeric_values
        from parsed
        group by column_index
    {% endset %}
    {{ return(churnline.fetch_rows(sql) if columns else []) }}
{%- endmacro %}


{# Records up to 200 spelling variants per column, each with its canonical (most frequent) spelling. #}
{% macro detect_spelling_variants(relation, columns) -%}
    {% set sql %}
        with word_counts as (
            select column_index, word, sum(frequency) as frequency
            from (
                select column_index, {{ churnline.read_word({'sql': 'cell'}) }} as word, count(*) as frequency
                from {{ churnline.unpivot_columns(relation, columns) }}
                group by column_index, cell
            ) as raw_counts
            group by column_index, word
        ),

        canonicalized as (
            select
                *,
                first(word) over (partition by column_index, {{ churnline.fold_case('word') }}
                    order by frequency desc, word desc) as canonical
            from word_counts
        )

        select column_index, word, canonical, frequency
        from canonicalized
        where word != canonical
        qualify row_number() over (partition by column_index order by frequency desc, word) <= 200
        order by column_index, frequency desc, word
    {% endset %}
    {% for column in columns %}
        {% do churnline.record_parse_options(column, spelling_variants=[]) %}
    {% endfor %}
    {% for row in churnline.fetch_rows(sql) %}
        {% do columns[row.column_index | int].parse_options.spelling_variants.append([row.word | string, row.canonical | string]) %}
    {% endfor %}
{%- endmacro %}
