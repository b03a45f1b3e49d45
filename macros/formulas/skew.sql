{# Aggregates of int_churnline__skew_sample, for training rows and for live rows alike. #}
{% macro summarize_feature_values() -%}
    count(*) as row_count,
    1 - avg(is_missing::integer) as filled_share,
    avg(is_default::integer) as default_share,
    count(magnitude) as magnitude_count,
    favg(magnitude) as magnitude_mean,
    stddev(magnitude) as magnitude_std,
    favg(scaled_number) as number_mean,
    stddev(scaled_number) as number_std
{%- endmacro %}


{#
    Training-serving skew: compares the live rows of `sample` with `profiles`, of this build or of a stored model.
    Returns one row per feature. `skew_type` is NULL unless the feature is broken, rather than its customers changed.
#}
{% macro detect_skew(sample, profiles) -%}
    {#- A change of unit is a factor of 5 or more, or half that on stronger evidence. Fewer than min_rows values support no comparison. #}
    {% set min_log_factor, min_rows = 'ln(5)', 20 %}
    with live_values as (
        select * from {{ sample }} where is_live
    ),

    live as (
        select
            feature,
            {{ churnline.summarize_feature_values() }},
            max(magnitude) as magnitude_max,
            avg((magnitude not between magnitude_low and magnitude_high)::integer) as outside_share,
            avg((magnitude not between magnitude_low - {{ min_log_factor }} and magnitude_high + {{ min_log_factor }})::integer) as extreme_share,
            count(*) filter (where not list_contains(levels, category)) / count(*) as unseen_share
        from live_values
        inner join (select feature, levels, magnitude_low, magnitude_high from {{ profiles }}) as bounds using (feature)
        group by feature
        having count(*) >= {{ min_rows }}
    ),

    -- The training share of the categories that at least 8 live customers should have, and almost none does.
    absent_categories as (
        select feature, sum(share) as absent_share
        from (select feature, unnest(levels) as category, unnest(level_shares) as share from {{ profiles }}) as trained
        inner join live using (feature)
        left join (select feature, category, count(*) as live_count from live_values group by all) using (feature, category)
        where share * live.row_count >= greatest(8, 10 * coalesce(live_count, 0))
        group by feature
    ),

    changes as (
        select
            feature,
            trained,
            live,
            {
                'missing': trained.filled_share - live.filled_share,
                'default': live.default_share - trained.default_share,
                'magnitude': live.magnitude_mean - trained.magnitude_mean
            } as shift,
            -- Four standard errors of a difference of shares, at most. An earlier release stored no row_count.
            2 * sqrt(1 / live.row_count + coalesce(1 / trained.row_count, 0)) as share_noise
        from {{ profiles }} as trained
        inner join live using (feature)
    ),

    -- If the customers changed, correlated reference features move as the training regression predicts. If only this
    -- feature's data changed, the references stay. A signal whose predicted move is within noise gives no evidence.
    evidence as (
        select
            changes.feature,
            relation.signal,
            relation.slope * case relation.signal
                when 'missing' then changes.shift.missing
                when 'default' then changes.shift.default
                else changes.shift.magnitude
            end as predicted_shift,
            (other.live.number_mean - other.trained.number_mean) / predicted_shift > 0.5 as is_consistent
        from changes
        cross join unnest(changes.trained.relations) as relations (relation)
        inner join changes as other on relation.reference = other.feature
        where
            abs(predicted_shift) > 2.5 * other.trained.number_std * other.share_noise
            -- A reference that may be broken itself is no evidence.
            and coalesce(abs(other.shift.magnitude) < {{ min_log_factor }} and other.live.extreme_share < 0.1, true)
            and not (other.trained.is_continuous and other.shift.default > 0.2)
    ),

    consistency as (
        select
            feature,
            {% for signal in ['missing', 'default', 'magnitude'] %}
                avg(is_consistent::integer) filter (where signal = '{{ signal }}') >= 0.5 as {{ signal }}_is_consistent,
            {% endfor %}
        from evidence
        group by feature
    ),

    classified as (
        select
            *,
            least(trained.magnitude_count, live.magnitude_count) >= {{ min_rows }}
            -- Supplied scores that are higher, and still probabilities, have not changed unit.
            and not ({{ not churnline.has_features() }} and shift.magnitude > 0 and live.magnitude_max <= 0)
                as has_magnitudes,
            abs(live.magnitude_std - trained.magnitude_std) <= 0.25 * trained.magnitude_std as has_same_spread,
            case
                when
                    has_magnitudes and has_same_spread and {{ churnline.has_features() }}
                    and abs(shift.magnitude) >= {{ min_log_factor }} - ln(2)
                    and coalesce(not magnitude_is_consistent, live.outside_share >= 0.5)
                    then 'rescaled'
                when has_magnitudes and abs(shift.magnitude) >= {{ min_log_factor }} and (
                    live.outside_share >= 0.5
                    or has_same_spread and coalesce(not magnitude_is_consistent, live.outside_share >= 0.2)
                ) then 'rescaled'
                when has_magnitudes and live.extreme_share >= greatest(0.1, 8 / live.magnitude_count) then 'partly_rescaled'
                when live.filled_share = 0 and trained.filled_share >= 0.3 then 'missing'
                when shift.missing > share_noise and coalesce(shift.missing >= 0.1 and not missing_is_consistent, shift.missing >= 0.25)
                    and missing_is_consistent is not true
                    then 'missing'
                when shift.default > greatest(share_noise, 0.25) and default_is_consistent is not true and (
                    live.default_share >= 0.99
                    or trained.is_continuous and coalesce(not default_is_consistent, trained.default_share < 0.05)
                ) then 'default'
                when live.unseen_share >= 0.5 or absent_share >= 0.05 and live.unseen_share >= absent_share / 2 then 'renamed'
            end as skew_type
        from changes
        left join consistency using (feature)
        left join absent_categories using (feature)
    )

    select
        feature,
        trained.filled_share as was_filled,
        live.filled_share as is_filled,
        live.unseen_share as is_new,
        skew_type,
        case skew_type
            when 'rescaled' then format('its live values are about {:.3g} times its labelled ones', exp(shift.magnitude))
            when 'partly_rescaled' then format('{:.0f}% of its live values are far outside the range of its labelled ones', 100 * live.extreme_share)
            when 'missing' then format(
                'it is blank for {}, against {:.0f}% of labelled rows',
                if(live.filled_share = 0, 'every live customer', format('{:.0f}% of live customers', 100 - 100 * live.filled_share)),
                100 - 100 * trained.filled_share
            )
            when 'default' then format(
                'it has a default value, such as 0, for {:.0f}% of live customers, against {:.0f}% of labelled rows',
                100 * live.default_share, 100 * trained.default_share
            )
            when 'renamed' then format('{:.0f}% of live customers have a category that no labelled row has', 100 * live.unseen_share)
        end as description
    from classified
{%- endmacro %}
