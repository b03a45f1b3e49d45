{{ config(enabled=churnline.has_model() and churnline.is_score_only()) }}

with stored_metadata as (
    select metadata::json as metadata from {{ ref('int_churnline__fitted_models') }}
),

all_stopped_features as (
    select * from {{ ref('int_churnline__stopped_features') }}
),

stopped_features as (
    select min(feature) as feature from all_stopped_features
    where feature in (select unnest(metadata ->> '$.features[*].feature') from stored_metadata)
)

select
    metadata ->> 'model_id' as model_id,
    (metadata ->> 'out_of_sample_from')::date as out_of_sample_from,
    if(stopped_features.feature is null, metadata ->> 'algorithm', {{ churnline.build_error_expression(
        'The stored model uses the feature "{}", which counts an event type that has stopped arriving.
        Restore that event feed, or refit the model.', 'stopped_features.feature'
    ) }}) as algorithm,
    from_json(metadata -> 'live_curve', '[{
        "cutoff": "double", "validation_cutoff": "double", "validation_rows": "bigint",
        "validation_probability": "double", "probability": "double", "error": "double",
        "running_reach": "double", "due_reach": "double", "overdue_reach": "double"
    }]') as live_curve,
    from_json(metadata -> 'features', '[{"feature": "varchar", "solo_auc": "double"}]') as features,
    from_json(metadata -> 'seasonal_shifts', '["double"]') as seasonal_shifts,
    -- Files of earlier releases have only the first three fields.
    from_json(metadata -> 'profiles', '[{
        "feature": "varchar", "filled_share": "double", "levels": ["varchar"], "level_shares": ["double"],
        "row_count": "bigint", "default_share": "double", "is_continuous": "boolean", "number_mean": "double",
        "number_std": "double", "magnitude_count": "bigint", "magnitude_mean": "double", "magnitude_std": "double",
        "magnitude_low": "double", "magnitude_high": "double",
        "relations": [{"signal": "varchar", "reference": "varchar", "slope": "double"}]
    }]') as profiles,
    from_json(metadata -> 'cutoffs', '[{
        "scenario": "varchar", "cost_ratio": "double", "min_recall": "double", "min_precision": "double",
        "is_feasible": "boolean", "cutoff": "double", "recall_cutoff": "double"
    }]') as cutoffs
from stored_metadata
cross join stopped_features
