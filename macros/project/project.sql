{# Validation, logging and resource settings for the root dbt project. #}

{% macro is_installed_package() -%}
    {{ return(project_name != 'churnline') }}
{%- endmacro %}


{% macro get_package_node(name) -%}
    {{ return(graph.nodes.get('model.churnline.' ~ name)) }}
{%- endmacro %}


{% macro list_package_models() -%}
    {{ return(
        graph.nodes.values() | selectattr('package_name', '==', 'churnline')
        | selectattr('resource_type', '==', 'model') | list if execute else []
    ) }}
{%- endmacro %}


{# The first two checks raise at parse time, since a misspelt input would leave every package model disabled. #}
{% macro validate_project() -%}
    {% set known_names = var('churnline__names').split() + churnline.list_command_inputs() %}
    {% for name in invocation_args_dict.get('vars') or {}
        if name.startswith('churnline_') and name[10:] not in known_names %}
        {{ churnline.raise_error(
            '--vars has ' ~ name ~ ', which is not a churnline setting or input. Check its spelling.'
        ) }}
    {% endfor %}
    {% if churnline.is_active() and target.type not in ['duckdb', 'spark'] %}
        {{ churnline.raise_error(
            'churnline needs DuckDB, and this target is ' ~ target.type ~ '. Run it in a dbt-duckdb project that'
            ~ ' attaches that database, or reads its exports: see "Data in another warehouse" in docs/dbt.md.'
        ) }}
    {% endif %}

    {% for node in churnline.list_package_models() %}
        {% set required = 'churnline_table_macro' if node.config.meta.parameters
            else 'table' if node.language == 'python' %}
        {% if required and node.config.materialized != required %}
            {{ churnline.raise_validation_error(
                'A +materialized in your dbt_project.yml makes ' ~ node.name ~ ' a ' ~ node.config.materialized
                ~ ', which it cannot be. Directly under models: it overrides every package. Move it one level down,'
                ~ ' under your own project\'s name, ' ~ project_name ~ '.'
            ) }}
        {% endif %}
    {% endfor %}
    {% for name in churnline.get_list_setting('fail_on') if name != 'warning' and not churnline.get_finding_entry(name) %}
        {{ churnline.raise_validation_error(
            'Setting fail_on contains "' ~ name ~ '", which is not a finding.'
            ~ ' Use names from docs/findings.md, or warning.'
        ) }}
    {% endfor %}
{%- endmacro %}


{% macro log_settings() -%}
    {% set changed = [] %}
    {% for setting in churnline.list_declared_settings() if churnline.get_setting(setting.name) != setting.default %}
        {% do changed.append(setting.name ~ '=' ~ churnline.get_setting_text(setting)) %}
    {% endfor %}
    {% if execute and not churnline.is_compile_only() %}
        {% do log(
            'churnline reads ' ~ churnline.list_staged_inputs() | join(', ') ~ '. Settings other than the defaults: '
            ~ (changed | join('; ') or 'none'), info=true
        ) %}
    {% endif %}
{%- endmacro %}


{# These DuckDB options are database-wide, so an installed package leaves them to the profile. #}
{% macro apply_resources() -%}
    {% for name, option in {'memory_limit': 'memory_limit', 'threads': 'threads', 'spill_folder': 'temp_directory'}.items() %}
        {% if execute and churnline.get_setting(name) is not none and not churnline.is_spark() %}
            {% if churnline.is_installed_package() %}
                {% do exceptions.warn(
                    'churnline_' ~ name ~ ' is not applied, since it would affect your own models too. Set '
                    ~ option ~ ' under settings: in your profile.'
                ) %}
            {% else %}
                set {{ option }} = {{ churnline.quote_literal(churnline.get_setting(name)) }};
            {% endif %}
        {% endif %}
    {% endfor %}
{%- endmacro %}
