{# Records when each model was last built, so that churnline__build_status can detect a mix of builds. #}

{% macro get_build_log_relation() -%}
    {{ return(churnline.get_sibling_relation('stg_churnline__settings', 'int_churnline__build_log')) }}
{%- endmacro %}


{#
    Pre-hook of the settings model, which every other model depends on. Drops the previous build's relations whose
    models are no longer enabled, except that score_only retains the historical evaluation.
#}
{% macro start_build_log() -%}
    {% if execute and not churnline.is_spark() %}
        {% set log = churnline.get_build_log_relation() %}
        {% for previous in (churnline.fetch_rows('select * from ' ~ log) if load_relation(log) else []) %}
            {% if not churnline.get_package_node(previous.relation) and not (churnline.is_score_only() and previous.is_evaluation) %}
                drop {{ previous.kind }} if exists {{ log.replace_path(schema=previous.schema_name, identifier=previous.relation) }};
            {% endif %}
        {% endfor %}

        create or replace table {{ log }} as
        select *, null::varchar as build_id, null::timestamp as built_at, null::boolean as is_empty
        from (values
            {% for node in churnline.list_package_models() if not node.name.startswith('demo_') %}
                (
                    {{ churnline.quote_literal(node.name) }},
                    {{ churnline.quote_literal(node.schema) }},
                    '{{ 'macro table' if node.config.meta.parameters else 'view' if node.config.materialized == 'view' else 'table' }}',
                    {{ churnline.quote_list(node.depends_on.nodes | map('replace', 'model.churnline.', '')) }},
                    {{ node.fqn[1] in ['counts', 'decisions', 'analyses'] and node.name != 'churnline__survival_chances'
                        or node.name == 'churnline__feature_columns' }}
                ),
            {% endfor %}
        ) as models (relation, schema_name, kind, parents, is_evaluation)
    {% endif %}
{%- endmacro %}


{# With --defer, the build log may not exist in this schema. #}
{% macro has_build_log() -%}
    {{ return(
        execute and not churnline.is_spark()
        and ('model.churnline.stg_churnline__settings' in selected_resources or load_relation(churnline.get_build_log_relation()))
    ) }}
{%- endmacro %}


{# Runs after every model. #}
{% macro record_build() -%}
    {% if not model.name.startswith('demo_') and churnline.has_build_log() %}
        update {{ churnline.get_build_log_relation() }}
        set
            build_id = '{{ invocation_id }}',
            built_at = make_timestamp(epoch_us(now())),
            is_empty = {{ churnline.is_empty_run() }}
        where relation = '{{ model.name }}'
    {% endif %}
{%- endmacro %}
