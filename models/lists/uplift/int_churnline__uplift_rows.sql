{{ config(enabled=churnline.learns_uplift()) }}

{% set arm_balance = ref('int_churnline__arm_balance') %}
{% set campaign_checks = ref('int_churnline__campaign_checks') %}
{% set live = ref('int_churnline__live_customers') if churnline.has_scores() %}
{% set customers = ref('int_churnline__customers') if churnline.has_scores() and churnline.has_features() %}
{% set model_rows = ref('int_churnline__model_rows') if churnline.has_features() %}
{% set campaigns = ref('stg_churnline__campaigns') %}
{% set balanced_names = churnline.fetch_rows(
    'select feature from ' ~ arm_balance ~ ' where is_balanced'
) | map(attribute='feature') | map('string') | list %}
{% set features = churnline.list_feature_columns(campaigns) | selectattr('name', 'in', balanced_names) | list %}
{% set live_features = churnline.list_feature_columns(model_rows) if model_rows else [] %}
{% set may_list_by_uplift = churnline.may_list_by_uplift() %}
{% set missing_features = [] %}
{% for feature in features if not live_features | selectattr('name', '==', feature.name)
    | selectattr('type', '==', 'VARCHAR' if feature.type == 'VARCHAR' else 'DOUBLE') | list %}
    {% do missing_features.append(feature) %}
{% endfor %}

with trial as (
    select * from {{ ref('int_churnline__trial_rows') }}
    where campaign in (select campaign from {{ campaign_checks }} where is_valid)
)

select
    trial.row_id as churnline_row_id,
    to_json([trial.scenario, trial.arm])::varchar as churnline_offer,
    trial.customer_id,
    hash(trial.customer_id) as churnline_group_hash,
    trial.is_churned,
    trial.is_treated as churnline_is_treated,
    trial.treated_share as churnline_treated_share,
    {% for feature in features %}
        {{ churnline.cast_model_input(feature, 'campaign_rows') }} as {{ feature.sql }},
    {% endfor %}
    trial.probability
from trial
inner join {{ campaigns }} as campaign_rows on trial.row_id = campaign_rows.churnline_row_id
where
    {{ churnline.is_analysis_enabled('uplift') }}
    {% if churnline.has_scores() %}
        or {{ may_list_by_uplift and not missing_features }}
        and exists (select 1 from {{ live }})
    {% endif %}
window offer as (partition by trial.scenario, trial.arm)
qualify least(count_if(trial.is_treated) over offer, count_if(not trial.is_treated) over offer) >= 200

{% if churnline.has_scores() %}
    union all by name

    select
        live.customer_id,
        {% for feature in features if not missing_features %}
            features.{{ feature.sql }},
        {% endfor %}
        live.probability
    from {{ live }} as live
    {% if model_rows %}
        inner join {{ customers }} as customers on live.customer_id = customers.customer_id
        inner join {{ model_rows }} as features
            on
                customers.customer_key = features.churnline_customer_key and features.split = 'live'
                and coalesce(live.list_date = features.prediction_date, true)
    {% endif %}
    where {{ may_list_by_uplift and not missing_features }}
{% endif %}
