{# The feature columns of a package relation, each with name, type and sql. #}
{% macro list_feature_columns(relation) -%}
    {% set features = [] %}
    {% for column in churnline.list_columns(relation) if not churnline.is_reserved(column.name) %}
        {% do features.append(dict(column, sql=churnline.quote_identifier(column.name))) %}
    {% endfor %}
    {{ return(features) }}
{%- endmacro %}


{# A seeded pseudo-random sort key. Unlike hash(), md5 is stable across machines, engines and versions. #}
{% macro get_shuffle_key(text, purpose) -%}
    md5({{ churnline.quote_literal(purpose ~ ' ' ~ churnline.get_setting('random_seed') ~ ' ') }} || {{ text }})
{%- endmacro %}


{# Deterministic sampling: true for the fraction `share` of `text` values with the lowest shuffle keys. #}
{% macro is_in_sample(text, purpose, share) -%}
    {{ churnline.get_shuffle_key(text, purpose) }} < lower(lpad(hex(floor({{ share }} * 16777215)::bigint), 6, '0'))
{%- endmacro %}


{# Assigns each row to one of 5 folds (0 to 4), stratified by `class`. #}
{% macro assign_stratified_fold(text, class, purpose) -%}
    (row_number() over (partition by {{ class }} order by {{ churnline.get_shuffle_key(text, purpose) }}) % 5)
{%- endmacro %}


{# Hash of a row's feature values. Constant columns and all-distinct columns, such as ids, are ignored. #}
{% macro hash_feature_values(relation) -%}
    {% set features = churnline.list_feature_columns(relation) | sort(attribute='name') %}
    {% set sql %}
        select column_index
        from (
            select
                unnest([{% for feature in features %}hash({{ feature.sql }}), {% endfor %}0]) as value,
                unnest(range({{ features | length + 1 }})) as column_index
            from {{ relation }}
        )
        group by column_index
        having count(distinct value) between 2 and count(*) - 1
        order by column_index
    {% endset %}
    md5([
        {%- for row in churnline.fetch_rows(sql) %}{{ features[row.column_index | int].sql }}::varchar, {% endfor -%}
    '']::varchar)
{%- endmacro %}
