{# Fixed point with 4 decimals. Integer sums are order-independent, so rebuilds give identical features. #}
{% macro to_fixed_point(number) -%}
    try_cast(round({{ number }} * 10000) as bigint)
{%- endmacro %}


{# The next two macros return a column of int_churnline__activity, or an equivalent if that column is redundant. #}
{% macro is_activity() -%}
    {{ return('is_activity' if churnline.get_list_setting('activity_types') or not churnline.is_setting_true('refunds_are_activity') else 'true') }}
{%- endmacro %}


{% macro get_known_on_column() -%}
    {{ return('event_on' if churnline.get_setting('loaded_at_column') is none else 'known_on') }}
{%- endmacro %}


{# Half-lives in days, scaled to label_days. 30 is omitted, since active_days_per_month_lately has it. #}
{% macro list_half_lives() -%}
    {% set days = churnline.get_setting('label_days') | int %}
    {{ return([(days + 2) // 3, days, 4 * days] | unique | reject('==', 30) | list) }}
{%- endmacro %}


{# Event groups that get features: all events, then each type. `counted` and `summed` are SQL row filters. #}
{% macro list_event_groups(event_days, event_types) -%}
    {% set has_amount = churnline.fetch_first_row(
        'select 1 from ' ~ event_days ~ ' where amounts > 0 limit 1'
    ) %}
    {% set groups = [{'suffix': '', 'counted': churnline.is_activity(), 'summed': 'true' if has_amount}] %}
    {% for type in churnline.fetch_rows('select * from ' ~ event_types ~ ' order by suffix') %}
        {% set filter = 'type_key = ' ~ type.type_key %}
        {% do groups.append({'suffix': '__' ~ type.suffix, 'counted': filter, 'summed': filter if type.has_amount}) %}
    {% endfor %}
    {{ return(groups) }}
{%- endmacro %}


{# Maps each name in event_columns to the prefix of its feature names. #}
{% macro get_event_column_prefixes() -%}
    {% set slugs = {} %}
    {% for name in churnline.get_list_setting('event_columns') %}
        {% set slug = modules.re.sub('[\\W_]+', '_', name | lower).strip('_') or 'column' %}
        {% if slug in slugs.values() or churnline.is_reserved(slug ~ '_') %}
            {{ churnline.raise_validation_error(
                'Setting event_columns contains "' ~ name ~ '", whose name is already in use.'
                ~ ' List it once, or rename it.'
            ) }}
        {% endif %}
        {% do slugs.update({name: slug}) %}
    {% endfor %}
    {{ return(slugs) }}
{%- endmacro %}


{# The event_columns as stored in `relation`, where they are named extra_1, extra_2 and so on. #}
{% macro list_event_columns(relation) -%}
    {% set slugs, event_columns = churnline.get_event_column_prefixes().values() | list, [] %}
    {% for column in (churnline.list_columns(relation) if slugs else []) if column.name.startswith('extra_') %}
        {% do event_columns.append({'column': column.name, 'slug': slugs[loop.index0], 'is_text': column.type == 'VARCHAR'}) %}
    {% endfor %}
    {{ return(event_columns) }}
{%- endmacro %}
