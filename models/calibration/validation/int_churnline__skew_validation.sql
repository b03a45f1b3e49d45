{{ config(enabled=churnline.fits_model() and churnline.prices_cutoffs()) }}

{% set catalogue = ref('int_churnline__feature_catalogue') %}
{% set feature_columns = ref('churnline__feature_columns') %}
{% set features = churnline.fetch_features(
    catalogue, 'feature in (select feature from ' ~ feature_columns ~ " where left_out_reason = 'skewed_when_live')"
) %}

with candidate_scores as (
    select * from {{ ref('int_churnline__candidate_scores') }}
    where is_chosen and split = 'validation' and {{ features | length > 0 }}
),

calibration as (
    select * from {{ ref('int_churnline__calibration') }}
),

skew as (
    select * from {{ ref('int_churnline__skew') }}
),

feature_values as (
    select
        calibration.probability as churnline_probability,
        candidate_scores.is_churned::integer - calibration.probability as churnline_residual,
        candidate_scores.weight as churnline_weight,
        {{ churnline.unpivot_features(features) }}
    from candidate_scores
    asof inner join calibration on candidate_scores.score >= calibration.applies_from
    inner join (select * exclude (churnline_weight) from {{ ref('int_churnline__model_rows') }}) as model_rows
        on candidate_scores.row_id = model_rows.churnline_row_id
),

binned as (
    select
        feature,
        churnline_probability as probability,
        churnline_residual as residual,
        churnline_weight as weight,
        text,
        if(number is null, null, floor(9.999 * percent_rank() over (partition by feature order by number))) as decile,
        sum(churnline_probability * churnline_weight) over by_feature / sum(churnline_weight) over by_feature
            as mean_probability
    from feature_values
    window by_feature as (partition by feature)
),

-- Resolution, as in the Brier score decomposition: that of the model without the feature, and what the feature's bins
-- would add to it. The saving of a list grows with resolution.
bins as (
    select
        feature,
        sum(weight * (probability - mean_probability) ** 2) as kept_resolution,
        sum(weight * residual) ** 2 / sum(weight) as explained,
        sum((weight * residual) ** 2) / sum(weight) as noise
    from binned
    group by feature, text, decile
),

losses as (
    select
        feature,
        sum(explained - noise) as lost_resolution,
        lost_resolution / (lost_resolution + sum(kept_resolution)) as lost_share,
        lost_resolution > 3 * sqrt(2 * sum(noise ** 2)) as is_significant
    from bins
    group by feature
)

select
    feature,
    case
        when is_significant and lost_share > 0.25
            then {{ churnline.build_error_expression(
                'Column "{}" differs between labelled rows and live customers: {}. Without it, the model loses about
                {:.0f}% of its predictive power. Correct the column, or list it in exclude_columns to accept that. If
                the change is real, list it in keep_columns.', 'feature', 'skew.description', '100 * lost_share'
            ) }}
        else lost_share
    end as lost_share
from losses
inner join skew using (feature)
