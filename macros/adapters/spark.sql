{# Spark implementations of the macros in dispatch.sql. #}

{# Spark interprets backslash escapes in literals, and substitutes ${env:NAME} anywhere in a statement. #}
{% macro spark__quote_text(text) -%}
    {{ return("'" ~ text.replace('\\', '\\\\').replace("'", "\\'").replace('${', '$\\u007b') ~ "'") }}
{%- endmacro %}


{% macro spark__quote_name(name) -%}
    {% if '${' in name %}
        {{ churnline.raise_validation_error(
            'Spark cannot read a column named "' ~ name ~ '". Remove the ${ from its name.'
        ) }}
    {% endif %}
    {{ return('`' ~ name.replace('`', '``') ~ '`') }}
{%- endmacro %}


{% macro spark__format_message(message, values) -%}
    {%- set tokens = modules.re.split('\\{:?(.*?)\\}', message) -%}
    concat(
        {%- for value in values -%}
            {%- set format_spec = tokens[2 * loop.index0 + 1] -%}
            {{ churnline.quote_literal(tokens[2 * loop.index0]) }},
            {% if format_spec == ',' %} format_string('%,d', ({{ value }})::bigint),
            {% elif format_spec %} format_string('%{{ format_spec }}', ({{ value }})::double),
            {% else %} ({{ value }})::string,
            {% endif %}
        {%- endfor -%}
        {{ churnline.quote_literal(tokens[-1]) }}
    )
{%- endmacro %}


{% macro spark__build_struct(fields) -%}
    struct({% for name, sql in fields.items() %}{{ sql }} as {{ name }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}


{% macro spark__build_error_call(text) -%}
    raise_error({{ text }})
{%- endmacro %}


{% macro spark__list_columns(describe_rows) -%}
    {% set duckdb_types = {
        'string': 'VARCHAR', 'int': 'INTEGER', 'void': 'INTEGER',
        'timestamp': 'TIMESTAMP WITH TIME ZONE', 'timestamp_ntz': 'TIMESTAMP',
    } %}
    {% set columns = [] %}
    {% for row in describe_rows %}
        {% do columns.append({'name': row.col_name | string, 'type': duckdb_types.get(row.data_type, row.data_type | upper)}) %}
    {% endfor %}
    {{ return(columns) }}
{%- endmacro %}


{% macro spark__matches_regex(text, pattern) -%}
    regexp_like({{ text }}, {{ churnline.quote_literal('\\A(?:' ~ pattern ~ ')\\z') }})
{%- endmacro %}


{% macro spark__replace_regex(text, pattern, replacement) -%}
    regexp_replace({{ text }}, {{ pattern }}, '{{ replacement }}')
{%- endmacro %}


{% macro spark__trim_whitespace(text) -%}
    btrim({{ text }}, ' \u00a0\u1680{% for digit in '0123456789a' %}\u200{{ digit }}{% endfor %}\u202f\u205f\u3000')
{%- endmacro %}


{# Spark has no NFC function, but bundles the ICU library. #}
{% macro spark__normalize_nfc(text) -%}
    case
        when octet_length({{ text }}) > length({{ text }})
            then reflect('com.ibm.icu.text.Normalizer', 'compose', {{ text }}, false)
        else {{ text }}
    end
{%- endmacro %}


{# Java would parse 30d as 30. #}
{% macro spark__try_cast_number(text) -%}
    case when not {{ churnline.matches_regex(text, '(?i).*([\\d.][df]\\s*|x.*)') }} then try_cast({{ text }} as double) end
{%- endmacro %}


{# Computed from the epoch, so that the result is independent of the session time zone. #}
{% macro spark__to_local_time(instant, zone) -%}
    convert_timezone('UTC', {{ zone }}, timestampadd(microsecond, unix_micros({{ instant }}), timestamp_ntz '1970-01-01'))
{%- endmacro %}


{% macro spark__try_parse_time(text, formats) -%}
    {%- set java_patterns = {
        'Y': 'yyyy', 'y': 'yy', 'm': 'M', 'd': 'd', 'b': 'MMM', 'B': 'MMMM', 'a': 'E', 'A': 'EEEE',
        'H': 'H', 'I': 'h', 'M': 'm', 'S': 's', 'p': 'a', 'f': 'SSSSSS', 'g': 'SSS',
    } -%}
    coalesce(
        {%- for format in formats -%}
            {%- set pattern = [] -%}
            {#- Adjacent fields with no separator must have a fixed width. -#}
            {%- set width = 2 if modules.re.search('%[Yymd]%[Yymd]', format) else 1 -%}
            {%- for directive, literal in modules.re.findall('%-?(.)|([^%]+)', format) -%}
                {%- do pattern.append(java_patterns[directive] * (width if directive in 'mdHIMS' else 1)
                    if directive else "'" ~ literal.replace("'", "''") ~ "'") -%}
            {%- endfor -%}
            {%- set time = churnline.spark__to_local_time(
                'try_to_timestamp(' ~ text ~ " || ' Z', " ~ churnline.quote_literal(pattern | join ~ ' X') ~ ')', "'UTC'"
            ) -%}
            {#- Match strptime, which parses the years 69 to 99 as 1969 to 1999. #}
            {{ time }}{{ ' - make_ym_interval(if(year(' ~ time ~ ') >= 2069, 100, 0))' if '%y' in format }},
        {%- endfor %}
        null::timestamp_ntz
    )
{%- endmacro %}


{% macro spark__epoch_to_timestamp(seconds) -%}
    timestamp_seconds({{ seconds }})
{%- endmacro %}


{% macro spark__get_timestamp_types() -%}
    {{ return({'instant': 'timestamp', 'local': 'timestamp_ntz'}) }}
{%- endmacro %}


{% macro spark__count_seconds(earlier, later) -%}
    timestampdiff(second, {{ earlier }}, {{ later }})
{%- endmacro %}


{% macro spark__extract_json(text, path) -%}
    get_json_object({{ text }}, {{ path }})
{%- endmacro %}


{% macro spark__unnest_json_array(text) -%}
    explode_outer(from_json({{ text }}, 'array<string>'))
{%- endmacro %}


{# sequence() would descend if `stop` were 0 or less. #}
{% macro spark__unnest_range(stop) -%}
    explode(case when {{ stop }} > 0 then sequence(0, {{ stop }} - 1) end)
{%- endmacro %}


{% macro spark__unnest_with_index(cells, count) -%}
    posexplode(array({{ cells }})) as (column_index, cell)
{%- endmacro %}


{% macro spark__generate_row_number() -%}
    monotonically_increasing_id()
{%- endmacro %}


{% macro spark__hash_with_seed(value, seed) -%}
    xxhash64({{ value }}, {{ seed }})
{%- endmacro %}
