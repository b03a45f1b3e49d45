{{ config(materialized='view', enabled=churnline.stores_model()) }}

{% if churnline.has_fail_on_gate() %}
-- depends_on: {{ ref('int_churnline__fail_on_gate') }}
{% endif %}
-- depends_on: {{ ref('churnline__contact_list') }}
-- A relation name used as an expression is a struct of the whole row.
with run_info as (
    select * from {{ ref('churnline__run_info') }}
),

features as (
    select * from {{ ref('churnline__feature_columns') }}
    where is_used
),

steps as (
    select * exclude (applies_from) from {{ ref('int_churnline__live_curve') }}
),

season as (
    select min(seasonal_shifts)::json as seasonal_shifts from {{ ref('int_churnline__fitted_live_curve') }}
),

profiles as (
    select * from {{ ref('int_churnline__feature_profiles') }}
    where feature in (select features.feature from features)
),

cutoffs as (
    select * from {{ ref('int_churnline__list_cutoffs') }}
),

dates as (
    select
        max(prediction_date) filter (where is_churned is not null) as last_labelled_date,
        max(prediction_date) filter (where split = 'live') as live_date
    from {{ ref('int_churnline__folds') }}
)

select
    to_json({
        'model_id': model_id,
        'algorithm': chosen_algorithm,
        'built_at': built_at,
        -- The first prediction date whose label window does not overlap one that the model was fitted on.
        'out_of_sample_from': least(coalesce(live_date, last_labelled_date + 1), last_labelled_date + label_days),
        'settings': run_info,
        'features': (select list(features order by feature) from features),
        'live_curve': (select list(steps order by cutoff) from steps),
        'seasonal_shifts': (select seasonal_shifts from season),
        'profiles': (select list(profiles order by feature) from profiles),
        'cutoffs': (select list(cutoffs order by scenario) from cutoffs)
    }) as facts,
    -- The command has the model written here, and replaces model_file only when it publishes the database.
    {{ churnline.quote_literal(var('churnline_model_draft', none)) }}::varchar as draft_path
from run_info
cross join dates
