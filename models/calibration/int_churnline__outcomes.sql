{{ config(enabled=churnline.prices_cutoffs()) }}

{% set candidate_scores = ref('int_churnline__candidate_scores') if churnline.fits_model() %}
{% set members = ref('int_churnline__members') if churnline.fits_model() and churnline.has_renewals() %}
{% set scores = ref('int_churnline__scores') if not churnline.fits_model() %}
{% set score_summary = ref('int_churnline__score_summary') if not churnline.fits_model() %}
{% set staged_scores = ref('stg_churnline__scores') if not churnline.fits_model() %}

with calibration as (
    select * from {{ ref('int_churnline__calibration') }}
),

scored as (
    {% if churnline.fits_model() %}
        select
            candidates.prediction_date,
            candidates.split,
            candidates.is_churned,
            candidates.weight,
            candidates.score,
            {{ 'members.renewal_state' if churnline.has_renewals() else "'running'" }} as renewal_state
        from {{ candidate_scores }} as candidates
        {% if churnline.has_renewals() %}
            inner join {{ members }} as members using (customer_key, prediction_date)
        {% endif %}
        where
            candidates.is_chosen and candidates.split != 'live'
            and candidates.unused_reason is distinct from 'window_open'
    {% else %}
        select prediction_date, split, is_churned, weight, score, 'running' as renewal_state
        from {{ scores }}
        where
            split in ('validation', 'test')
            and (select live_rows > 0 from {{ score_summary }})
            -- Churners are labelled first, so dates with fewer than 90% of rows labelled are excluded.
            and coalesce(prediction_date not in (
                select prediction_date from {{ staged_scores }}
                where prediction_date is not null
                group by prediction_date
                having count(is_churned) < 0.9 * count(*)
            ), true)
    {% endif %}
),

-- Scores are negated, since histogram bins include their upper edge and a cutoff is an inclusive lower edge.
histograms as (
    select
        * exclude (score),
        histogram(-score, (select list(-applies_from) from calibration)) as score_histogram
    from scored
    group by all
),

entries as (
    select * exclude (score_histogram), unnest(map_entries(score_histogram), recursive := true)  -- noqa: AL03
    from histograms
)

select
    -- Undated rows are assigned day 0, or day 365 in the test split, which may be later.
    coalesce(prediction_date - date '1970-01-01', if(split = 'test', 365, 0)) as day,
    renewal_state,
    -key as applies_from,
    sum(if(is_churned, weight * value, 0))::bigint as churners,
    sum(if(not is_churned, weight * value, 0))::bigint as non_churners,
    sum(if(is_churned is null, value, 0))::bigint as left_in_blackout,
    sum(if(is_churned, value, 0))::bigint as churner_rows
from entries
where value > 0
group by all
