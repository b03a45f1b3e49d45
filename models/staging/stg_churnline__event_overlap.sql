{{ config(enabled=churnline.has_event_files()) }}

{% set staged_events = ref('stg_churnline__events') %}

-- Events have no key, and single events may be equal by coincidence. Files overlap only if a period is equal in both.
with events as not materialized (
    select
        events.file,
        files.columns,
        events.event_on,
        events.event_at,
        hash(
            events.customer_id, events.event_at, events.other_columns_hash, if(files.has_types, events.given_type, null)
        ) as event_hash
    from {{ staged_events }} as events
    inner join {{ var('churnline_event_files', '') }} as files on events.file = files.file
    where events.event_on is not null
),

file_days as (
    select
        file,
        columns,
        event_on,
        count(*) as event_count,
        sum(event_hash) as content,
        min(event_at) as first_at,
        max(event_at) as last_at
    from events
    group by file, columns, event_on
),

shared_days as (
    select
        *,
        count(*) over (partition by columns, event_on) as file_count,
        min(file) over (partition by columns, event_on, event_count, content) as first_file,
        event_on in (min(event_on) over by_file, max(event_on) over by_file) as is_boundary
    from file_days
    window by_file as (partition by file)
    qualify file_count > 1
),

equal_days as (
    select min(first_file) as file, min_by(file, first_file) as other_file, sum(event_count) as duplicates
    from shared_days
    where shared_days.file != first_file
    having
        max(event_count) >= 20
        or duplicates >= greatest(5, (select sum(all_days.event_count) from shared_days as all_days) / 10)
),

-- The part of a day that two files share, where one of them starts or ends. More files on a day are shards.
boundaries as (
    select
        one.file,
        other.file as other_file,
        one.event_on,
        greatest(one.first_at, other.first_at) as from_at,
        least(one.last_at, other.last_at) as until_at
    from shared_days as one
    inner join shared_days as other
        on one.columns = other.columns and one.event_on = other.event_on and one.file < other.file
    where one.file_count <= 3 and (one.is_boundary or other.is_boundary) and from_at <= until_at
),

boundary_events as (
    select
        boundaries.*,
        events.event_at,
        count(*) filter (where events.file = boundaries.file) as in_file,
        count(*) filter (where events.file = boundaries.other_file) as in_other_file
    from events
    inner join boundaries on events.event_on = boundaries.event_on
    where
        events.event_at between boundaries.from_at and boundaries.until_at
        and events.file in (boundaries.file, boundaries.other_file)
    group by
        boundaries.file, boundaries.other_file, boundaries.event_on, boundaries.from_at, boundaries.until_at,
        events.event_at, events.event_hash
),

-- One file's events are all in the other, although equal events are rare within a file.
equal_boundaries as (
    select file, other_file, sum(least(in_file, in_other_file)) as duplicates
    from boundary_events
    group by file, other_file, event_on
    having
        duplicates = least(sum(in_file), sum(in_other_file))
        and count(*) >= 0.9 * greatest(sum(in_file), sum(in_other_file))
        and (duplicates >= 5 or duplicates >= 2 and count(distinct event_at) = duplicates)
),

overlap_rows as (
    select * from equal_days
    union all
    select * from equal_boundaries
)

select {{ churnline.build_error_expression(
    'Input events: its files overlap, so at least {:,} events would count twice. {} and {} contain the same events for
    a period. Export each period once. If they are different kinds of event, give each a type in event_type_column.',
    'duplicates::bigint', 'file', 'other_file'
) }} as message
from (select * from overlap_rows order by duplicates desc, file asc limit 1) as largest
