{{ config(enabled=churnline.has_input('subscriptions')) }}

{% set date_pattern = churnline.quote_literal('.*(20\\d\\d)[-_.]?([01]\\d)[-_.]?([0-3]\\d)') %}

with subscriptions as (
    select * from {{ ref('stg_churnline__subscriptions') }}
    where export_name is not null
),

files as (
    select
        export_name,
        try_cast(concat_ws(
            '-',
            regexp_extract(export_name, {{ date_pattern }}, 1),
            regexp_extract(export_name, {{ date_pattern }}, 2),
            regexp_extract(export_name, {{ date_pattern }}, 3)
        ) as date) as named_date,
        coalesce(max(started_on), date '1970-01-01') as latest_start,
        count(*) filter (where ended_on < date '9999-12-31') as end_count
    from subscriptions
    group by export_name
),

dated as (
    select
        *,
        case
            when count(named_date) over () = count(*) over () and min(named_date) over () < max(named_date) over ()
                then named_date
        end as exported_on
    from files
),

-- Files of one date are pages of one export. With no dates, the later export has the later subscriptions.
numbered as (
    select
        *,
        dense_rank() over (
            order by
                coalesce(exported_on, latest_start) desc,
                if(exported_on is null, end_count, 0) desc,
                if(exported_on is null, export_name, '') desc
        ) as recency_rank,
        min(exported_on) over (
            order by coalesce((exported_on - date '1970-01-01')::integer, 0)
            range between 1 following and unbounded following
        ) as next_exported_on
    from dated
),

appearances as (
    select
        bool_or(recency_rank = 1) as is_in_latest,
        bool_or(recency_rank = 1 and ended_on < date '9999-12-31') as has_ended,
        bool_or(recency_rank = 2 and ended_on < date '9999-12-31') as had_ended,
        bool_or(recency_rank = 2) as is_in_previous
    from subscriptions
    inner join numbered on subscriptions.export_name = numbered.export_name
    where recency_rank <= 2
    group by customer_id, subscription_id, started_on
),

-- A full export repeats most of the previous one, though it may omit every ended subscription. An incremental one, or a
-- partition, does not.
recurrence as (
    select
        avg(is_in_latest::integer) filter (where is_in_previous and not had_ended) as open_share,
        avg(is_in_latest::integer) filter (where had_ended) as ended_share,
        bool_or(has_ended) as has_ends
    from appearances
)

select
    export_name,
    recency_rank,
    exported_on,
    next_exported_on,
    recency_rank > 1 and coalesce(
        coalesce(open_share, ended_share) >= 0.5 and (coalesce(ended_share, 1) >= 0.5 or not has_ends), false
    ) as is_replaced,
    coalesce(has_ends and open_share < 0.9 and ended_share < 0.9, false) as is_latest_incomplete
from numbered
cross join recurrence
