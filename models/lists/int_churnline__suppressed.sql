{{ config(enabled=churnline.has_scores() and churnline.has_suppress()) }}

{% set input_mode = churnline.get_input_mode() %}

with customers as (
    select distinct customer_id
    from {{ ref('int_churnline__customers' if churnline.has_features() else 'int_churnline__scores') }}
),

suppress_rows as (
    select * from {{ ref('stg_churnline__suppress') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

input_profiles as (
    select * from {{ ref('stg_churnline__input_profiles') }}
),

suppress_ids as (
    select customer_id as raw_id from suppress_rows
    union
    -- If the file has no header row, the column name is its first suppressed id.
    select suppress_id_column as raw_id from settings
    where
        regexp_matches(suppress_id_column, '\d\d|@')
        or lower(suppress_id_column) in (select lower(customer_id) from customers)
),

-- An id must match despite formatting differences. One value may also contain several ids, or free text.
unmatched as (
    select raw_id, regexp_split_to_array(raw_id, '[\s\pZ,;|/<>()]+') as tokens
    from suppress_ids
    anti join customers on suppress_ids.raw_id = customers.customer_id
),

variants as (
    select raw_id, is_token, {{ churnline.normalize_id('variant') }} as normalized_id
    from (
        select
            raw_id,
            unnest([raw_id, regexp_replace(raw_id, '[.,]0+$', '')] || tokens) as variant,
            variant != raw_id as is_token
        from unmatched
    ) as expanded
),

customer_ids as (
    select customer_id, {{ churnline.normalize_id('customer_id') }} as normalized_id from customers
),

matches as (
    select raw_id, raw_id as customer_id, 0 as distance
    from suppress_ids
    semi join customers on suppress_ids.raw_id = customers.customer_id

    union all

    select variants.raw_id, customer_ids.customer_id, if(variants.is_token, 2, 1) as distance
    from variants
    inner join customer_ids on variants.normalized_id = customer_ids.normalized_id

    union all

    -- Exactly one of the two ids has an alphabetic prefix, as in CUS-1001 and 1001.
    select variants.raw_id, customer_ids.customer_id, if(variants.is_token, 4, 3) as distance
    from variants
    inner join customer_ids
        on
            regexp_extract(variants.normalized_id, '^\pL*(\d+)$', 1)
            = nullif(regexp_extract(customer_ids.normalized_id, '^\pL*(\d+)$', 1), '')
    where regexp_matches(variants.normalized_id, '^\d') != regexp_matches(customer_ids.normalized_id, '^\d')

    union all

    -- A Salesforce id has a 15-character form and an 18-character form with a checksum suffix.
    select suppress_ids.raw_id, customers.customer_id, 1 as distance
    from (
        select raw_id from suppress_ids
        where regexp_full_match(raw_id, '[[:alnum:]]{15}([A-Z0-5]{3})?')
    ) as suppress_ids
    inner join customers on left(suppress_ids.raw_id, 15) = left(customers.customer_id, 15)
    where length(suppress_ids.raw_id) + length(customers.customer_id) = 33
),

nearest as (
    select distinct suppress_ids.raw_id, matches.customer_id
    from suppress_ids
    left join matches on suppress_ids.raw_id = matches.raw_id
    qualify matches.distance is not distinct from min(matches.distance) over (partition by suppress_ids.raw_id)
),

formats as (
    select
        {{ churnline.classify_id('customer_id') }} as id_class,
        {{ churnline.extract_id_prefix('customer_id') }} as prefix,
        count(*) over () as format_count
    from customers
    group by id_class, prefix
),

-- Ids of former customers also have no match, but they have the format of some customer's id. Prefixes are compared
-- only if customers have few, which excludes random ids.
checked as (
    select
        *,
        customer_id is not null or raw_id is not null and exists (
            select 1 from formats
            where
                formats.id_class = {{ churnline.classify_id('raw_id') }}
                and (formats.prefix = {{ churnline.extract_id_prefix('raw_id') }} or formats.format_count > 10)
        ) as has_known_format
    from nearest
),

totals as (
    select
        count(raw_id) as id_count,
        count(customer_id) as match_count,
        count_if(has_known_format) as known_format_count,
        coalesce(min(raw_id) filter (where not has_known_format), min(raw_id)) as example
    from checked
)

select raw_id, customer_id
from checked
cross join totals
where case
    when
        {{ input_mode in ['scores', 'customers'] }} and not exists (
            select 1 from input_profiles
            where input = '{{ input_mode }}' and {{ churnline.is_field('id') }}
        )
        then {{ churnline.build_error_expression(
            'Input {} has no customer id to match suppress against. Name its column in customer_id_column.',
            churnline.quote_literal(input_mode)
        ) }}
    when
        (match_count > 0 or known_format_count > 0 and id_count < 10)
        and id_count - known_format_count < greatest(10, 0.9 * id_count)
        then raw_id is not null
    else {{ churnline.build_error_expression(
        'Input suppress: {:,} of its {:,} ids match a customer. Its ids are {}, and customer ids are like "{}". Use the
        same ids in both inputs, or set suppress_id_column to the id column.',
        'match_count', 'id_count', "coalesce('like \"' || example || '\"', 'blank')",
        '(select min(customer_id) from customers)'
    ) }}
end
