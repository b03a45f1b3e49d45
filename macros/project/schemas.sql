{# dbt applies a package's generate_schema_name to its own models only. This delegates to the root project's. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {%- set root_macro = context.get(project_name, {}).get('generate_schema_name') if churnline.is_installed_package() -%}
    {{- (root_macro or dbt.generate_schema_name)(custom_schema_name, node) | trim -}}
    {{- '_steps' if churnline.keeps_steps_apart() and node.name.startswith(('stg_', 'int_')) -}}
{%- endmacro %}


{% macro keeps_steps_apart() -%}
    {{ return(churnline.is_installed_package() and churnline.is_setting_true('steps_apart')) }}
{%- endmacro %}


{# A relation called `name`, which is not a model, in the schema of the model `model_name`. #}
{% macro get_sibling_relation(model_name, name) -%}
    {% set node = churnline.get_package_node(model_name) %}
    {{ return(api.Relation.create(database=node.database, schema=node.schema, identifier=name)) }}
{%- endmacro %}
