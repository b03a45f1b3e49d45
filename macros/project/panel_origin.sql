{# A panel built by churnline stores origin metadata in one row, so that it evaluates as its source data would. #}

{% macro get_panel_format() -%}
    {{ return(2) }}
{%- endmacro %}


{# The row of stg_churnline__panel_origin as a dict, which is empty if churnline did not build the panel. #}
{% macro fetch_panel_origin(relation) -%}
    {{ return(fromjson(churnline.fetch_first_row('select origin from ' ~ relation).origin or '{}')) }}
{%- endmacro %}


{# The settings that must match between building a panel and evaluating it, as normalized text. #}
{% macro get_panel_settings(defaults=false) -%}
    {% set settings = {} %}
    {% for name in churnline.list_settings_affecting('windows', 'panel') %}
        {% set default = churnline.list_declared_settings() | selectattr('name', '==', name) | map(attribute='default') | first if defaults %}
        {% do settings.update({name: churnline.to_string_list(default if defaults else churnline.get_setting(name)) | map('lower') | sort | join(', ')}) %}
    {% endfor %}
    {{ return(settings) }}
{%- endmacro %}
