{{ config(enabled=churnline.keeps_history()) }}

{% set catalogue = ref('int_churnline__feature_catalogue') if churnline.has_features() %}
{% set live_customers = ref('int_churnline__live_customers') if not churnline.has_features() %}

{% if churnline.has_features() %}
    {#- Tenure and renewal features drift with the date alone, so they are excluded. #}
    {% set features = churnline.fetch_features(catalogue, "feature_group not in ('tenure', 'renewal')") %}
    with live_scores as (
        select * from {{ ref('int_churnline__live_scores') }}
    ),

    live as (
        select * from {{ ref('int_churnline__model_rows') }}
        where split = 'live' and hash(churnline_row_id) % (
            select 1 + count(*)::ubigint // 5000 from live_scores
        ) = 0
    )

    select
        feature,
        favg(number) as mean,
        stddev(number) as spread,
        count(coalesce(text, number::varchar)) / count(*) as filled_share
    from (select {{ churnline.unpivot_features(features) }} from live) as feature_values
    group by feature
    having count(*) >= 100
{% else %}
    select 'score' as feature, favg(score) as mean, stddev(score) as spread, 1::double as filled_share
    from {{ live_customers }}
    having count(*) >= 100
{% endif %}
