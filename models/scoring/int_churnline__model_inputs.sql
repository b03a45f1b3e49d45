{{ config(materialized='view', enabled=churnline.has_model()) }}

{% if churnline.is_score_only() %}

    select * from {{ ref('int_churnline__model_rows') }}

{% else %}

    -- depends_on: {{ ref('int_churnline__class_count_validation') }}
    -- depends_on: {{ ref('int_churnline__skew') }}

    {% set feature_columns = ref('churnline__feature_columns') %}
    {% set used_features = churnline.fetch_rows(
        'select feature from ' ~ feature_columns ~ ' where is_used order by lower(feature)'
    ) %}
    {% if not used_features and not churnline.is_empty_run() %}
        {{ churnline.raise_validation_error(
            'Input ' ~ churnline.get_input_mode() ~ ' has no feature columns after excluding ids, the label and'
            ~ ' columns with target leakage. Add feature columns, or see keep_columns. To evaluate existing scores,'
            ~ ' use the input scores.'
        ) }}
    {% endif %}

    with model_rows as (
        select * from {{ ref('int_churnline__model_rows') }}
    ),

    live_counts as (
        select count(*)::ubigint as live_rows from {{ ref('int_churnline__folds') }}
        where split = 'live'
    )

    select
        churnline_row_id,
        prediction_date,
        churnline_closes_on,
        is_churned,
        split,
        churnline_group_hash,
        churnline_weight,
        churnline_fold,
        -- The cross-validation models also score these rows, so that later dates and a sample of about 20,000 live rows
        -- are on the scale of the validation scores.
        case
            when split = 'live' then hash(churnline_row_id) % (select live_rows from live_counts) < 20000
            when split = 'unused'
                then
                    churnline_is_sampled
                    and churnline_unused_reason in (
                        'purged', 'kept_apart', 'left_in_blackout', 'other_ending'
                        {{- ", 'window_open'" if churnline.has_renewals() }}
                    )
            else split != 'train'
        end as churnline_is_scored_by_fold,
        churnline_trains_test_model,
        churnline_trains_live_model,
        {% for row in used_features %}
            {{ churnline.quote_identifier(row.feature | string) }},
        {% endfor %}
    from model_rows

{% endif %}
