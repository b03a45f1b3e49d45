{# Customers are hashed into buckets, so that the cost of the bootstrap is independent of the row count. #}
{% macro get_bucket_count() -%}
    {{ return(200) }}
{%- endmacro %}


{#
    Churner and non-churner counts per score set, split, bucket and score interval. `cutoffs` has score_set and
    cutoff. An interval runs from `score_from` up to the next cutoff, and the lowest starts at -infinity.
#}
{% macro count_by_bucket(score_sets, cutoffs) -%}
    with edges as (
        -- Negated, since histogram bins include their upper edge and a cutoff is an inclusive lower edge.
        select score_set, list(distinct coalesce(-cutoff, '-infinity')) as edges
        from {{ cutoffs }}
        group by score_set
    ),

    -- A map lookup, since a join would copy the edges onto every row.
    histograms as (
        select
            score_set, split, bucket, is_churned,
            histogram(-score, (select map(list(score_set), list(edges)) from edges)[score_set]) as bin_counts
        from {{ score_sets }}
        where score_set in (select score_set from edges)
        group by score_set, split, bucket, is_churned
    ),

    entries as (
        select * exclude (bin_counts), unnest(map_entries(bin_counts), recursive := true) from histograms
    )

    select
        score_set,
        split,
        bucket,
        -key as score_from,
        sum(if(is_churned, value, 0))::bigint as churners,
        sum(if(is_churned, 0, value))::bigint as non_churners
    from entries
    where value > 0
    group by all
{%- endmacro %}


{#
    A 90% percentile bootstrap interval for `amount` per customer, grouped by `by`. `buckets` has bucket, customers
    and is_cross_fitted. If a cutoff was selected and evaluated on the same rows, the result spans both the
    in-sample and the cross-fitted interval, since each alone is too narrow.
#}
{% macro compute_bootstrap_interval(buckets, weights, by, amount) -%}
    with replicates as (
        select {{ by }}, is_cross_fitted, sum(weight * ({{ amount }})) / nullif(sum(weight * customers), 0) as mean
        from {{ buckets }}
        inner join {{ weights }} using (bucket)
        where replicate > 0
        group by {{ by }}, is_cross_fitted, replicate
    ),

    estimates as (
        select {{ by }}, quantile_disc(mean, 0.05) as low, -quantile_disc(-mean, 0.05) as high
        from replicates
        group by {{ by }}, is_cross_fitted
    )

    -- Rounded, since the last digits of a parallel floating-point sum depend on the summation order.
    select {{ by }}, round(min(low), 10) as low, round(max(high), 10) as high
    from estimates
    group by all
{%- endmacro %}


{# The rows of `relation` for score sets of `kind`, with the score set's name in a column called `name`. #}
{% macro filter_score_sets(kind, relation, split_sizes, name) -%}
    select names.name as {{ name }}, unfiltered.* exclude (score_set)
    from {{ relation }} as unfiltered
    inner join (select distinct score_set, kind, name from {{ split_sizes }}) as names
        on unfiltered.score_set = names.score_set and names.kind = '{{ kind }}'
{%- endmacro %}
