{{ config(materialized='table' if churnline.has_features() else 'view', enabled=churnline.has_scores()) }}

{% set feature_columns = ref('churnline__feature_columns') if churnline.fits_model() %}
{% set staged_scores = ref('stg_churnline__scores') if not churnline.has_features() %}
{% set weights = ref('int_churnline__weights') if churnline.has_weights() %}

-- depends_on: {{ ref('int_churnline__skew') }}
{% if churnline.has_features() %}

    {% if churnline.is_score_only() %}
        -- depends_on: {{ ref('int_churnline__stored_model') }}
    {% endif %}
    with folds as (
        select * from {{ ref('int_churnline__folds') }}
    ),

    customers as (
        select * from {{ ref('int_churnline__customers') }}
    ),

    fit as (
        select * from {{ ref('int_churnline__fit') }}
    ),

    cohorts as (
        select * from folds
        inner join customers using (customer_key)
    ),

    scores as (
        select row_id, score, kind = 'fold_score' as is_out_of_fold from fit
        where kind = 'final_score' or kind = 'fold_score' and is_chosen
    )

    select
        cohorts.customer_id,
        cohorts.prediction_date,
        cohorts.split,
        scores.score,
        cohorts.is_churned,
        {% if churnline.fits_model() %}
            -- A value column with target leakage was overwritten at churn, so it is used only for live rows.
            case
                when cohorts.split = 'live' or not exists (
                    select 1 from {{ feature_columns }}
                    where
                        left_out_reason in ('gives_label_away', 'only_leavers_have')
                        and {{ churnline.is_value_column('feature') }}
                ) then cohorts.customer_value
            end as customer_value,
        {% else %}
            cohorts.customer_value,
        {% endif %}
        cohorts.segment,
        cohorts.weight
    from cohorts
    left join scores on cohorts.row_id = scores.row_id and (cohorts.split = 'validation') = scores.is_out_of_fold

{% else %}

    with supplied_scores as (
        {{ churnline.add_weights(staged_scores, weights) }}
    )

    select
        customer_id::varchar as customer_id,
        prediction_date,
        {{ "case when was_contacted then 'unused' else split end as split" if churnline.has_campaigns() else 'split' }},
        score,
        is_churned,
        churnline_value as customer_value,
        churnline_segment as segment,
        weight,
        {% for name in churnline.get_list_setting('compare_columns') %}
            score_{{ loop.index }},
        {% endfor %}
    from supplied_scores

{% endif %}
