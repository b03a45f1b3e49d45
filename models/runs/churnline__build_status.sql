{{ config(materialized='view', enabled=churnline.is_evaluation_enabled()) }}

-- depends_on: {{ ref('stg_churnline__settings') }}
with recursive models as (
    select * from {{ churnline.get_build_log_relation() if execute }}
),

edges as (
    select relation, built_at, unnest(parents) as parent from models
),

-- A model is outdated if it was not built, was built empty, or was built before one of its parents.
outdated as (
    select relation from models
    where built_at is null or is_empty
    union
    select edges.relation
    from edges
    inner join models as parents on edges.parent = parents.relation
    where parents.built_at > edges.built_at
),

stale as (
    select relation from outdated
    union
    select edges.relation
    from edges
    inner join stale on edges.parent = stale.relation
)

select relation, build_id, built_at, relation not in (select relation from stale) as is_current
from models
