{{ config(enabled=churnline.has_scores()) }}

{% set sample = ref('int_churnline__skew_sample') if churnline.is_score_only() %}
{% set stored_model = ref('int_churnline__stored_model') if churnline.is_score_only() %}
{% set training_skew = ref('int_churnline__training_skew') if not churnline.is_score_only() %}
{% set catalogue = ref('int_churnline__feature_catalogue') if churnline.has_features() %}
{% set feature_columns = ref('churnline__feature_columns') if churnline.fits_model() %}
{% set score_column = churnline.get_setting('score_column') %}

with skew as (
    {% if stored_model %}
        {{ churnline.detect_skew(sample, '(select unnest(profiles, max_depth := 2) from ' ~ stored_model ~ ')') }}
    {% else %}
        select * from {{ training_skew }}
    {% endif %}
),

-- A fit excludes a broken feature. That does not help if it is the only one, or if it also sets customer values.
fatal_features as (
    {% if feature_columns %}
        select feature, feature as column_name from {{ feature_columns }}
        where
            left_out_reason = 'skewed_when_live' and (
                not exists (select 1 from {{ feature_columns }} where is_used)
                or feature in (select feature from {{ catalogue }} where feature_group = 'revenue')
                or {{ churnline.is_value_column('feature') }}
            )
    {% elif catalogue %}
        select feature, feature as column_name from {{ catalogue }}
        where not is_kept
    {% else %}
        select 'score' as feature, {{ churnline.quote_literal(score_column) }} as column_name
        where {{ not churnline.is_listed(score_column, 'keep_columns') }}
    {% endif %}
)

select skew.* from skew
left join fatal_features on skew.feature = fatal_features.feature
where case
    when skew.skew_type is not null and fatal_features.feature is not null
        then {{ churnline.build_error_expression(
            'Column "{}" differs between labelled rows and live customers: {}. The list would be wrong. Correct the
            column{}. If the change is real, list it in keep_columns.',
            'fatal_features.column_name', 'skew.description', "', or fit again'" if stored_model else "''"
        ) }}
    else true
end
