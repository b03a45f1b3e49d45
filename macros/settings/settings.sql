{% macro get_setting(name) -%}
    {{ return(var('churnline_' ~ name)) }}
{%- endmacro %}


{# A list setting as a list of strings. Accepts a list or a comma-separated string. #}
{% macro get_list_setting(name) -%}
    {{ return(churnline.to_string_list(churnline.get_setting(name))) }}
{%- endmacro %}


{% macro to_string_list(raw_value) -%}
    {% if raw_value is string %}
        {% set raw_value = raw_value.split(',') %}
    {% elif raw_value is mapping %}
        {% set raw_value = churnline.flatten_mapping(raw_value) %}
    {% elif raw_value is not iterable %}
        {% set raw_value = [] if raw_value is none else [raw_value] %}
    {% endif %}
    {{ return(raw_value | map('string') | map('trim') | select | list) }}
{%- endmacro %}


{# {forest: {max_depth: 20}} as ['forest.max_depth=20']. #}
{% macro flatten_mapping(mapping, prefix='') -%}
    {% set items = [] %}
    {% for name, value in mapping.items() %}
        {% do items.extend(
            churnline.flatten_mapping(value, name ~ '.') if value is mapping and not prefix
            else [prefix ~ name ~ '=' ~ value]
        ) %}
    {% endfor %}
    {{ return(items) }}
{%- endmacro %}


{# A setting's raw value as text. `declaration` is its entry in _settings.yml. #}
{% macro get_setting_text(declaration) -%}
    {% if declaration.data_type.endswith('[]') %}
        {{ return(churnline.get_list_setting(declaration.name) | join(', ')) }}
    {% endif %}
    {% set raw_value = churnline.get_setting(declaration.name) %}
    {{ return(none if raw_value is none else raw_value | string) }}
{%- endmacro %}


{# SQL that casts a setting to its declared type, or to NULL if the value is invalid for that type. #}
{% macro cast_setting(declaration) -%}
    {%- set type, text = declaration.data_type, churnline.get_setting_text(declaration) -%}
    {#- Match a pattern first: a plain cast would round 7.5 to 8, and parse 03/04/26 as the year 3. -#}
    {%- set pattern = {'integer': '\\d+', 'date': '\\d{4}-\\d\\d-\\d\\d', 'boolean': '(?i)true|false'}.get(type, '(?s).*') -%}
    try_cast(
        {%- if type.endswith('[]') %}{{ churnline.quote_list(churnline.get_list_setting(declaration.name)) }}
        {%- else %}{{ churnline.quote_literal(text if text is not none and modules.re.fullmatch(pattern, text) else none) }}
        {%- endif %} as {{ type.replace('varchar', 'string') }})
{%- endmacro %}


{# The entries of _settings.yml, each with its meta. Empty at parse time. #}
{% macro list_declared_settings() -%}
    {% set settings = [] %}
    {% for column in (churnline.get_package_node('stg_churnline__settings').columns.values() if execute else []) %}
        {% do settings.append(dict(column.config.meta, name=column.name, data_type=column.data_type)) %}
    {% endfor %}
    {{ return(settings) }}
{%- endmacro %}


{# Names of the settings whose `shapes` meta value is among the arguments: 'windows' or 'panel'. #}
{% macro list_settings_affecting() -%}
    {{ return(churnline.list_declared_settings() | selectattr('shapes', 'in', varargs) | map(attribute='name') | list) }}
{%- endmacro %}


{% macro is_setting_true(name) -%}
    {{ return(churnline.get_setting(name) | string | lower == 'true') }}
{%- endmacro %}


{% macro is_setting_given(name) -%}
    {{ return(churnline.get_setting(name) | string | lower not in ['none', 'false', '[]', '']) }}
{%- endmacro %}
