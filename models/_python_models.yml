# The anchors are made from macros/project/enabling.sql by `make generated`.
anchors:
  - &prices_cutoffs >-
    {%- set is_installed_package = project_name != 'churnline' -%}
    {%- set has_feature_input = (var('churnline_customers', false) is not false) or
    (var('churnline_panel', false) is not false) or (var('churnline_subscriptions', false) is not
    false) or (var('churnline_events', false) is not false) -%}
    {%- set has_primary_input = has_feature_input or (var('churnline_scores', false) is not false)
    or (var('churnline_campaigns', false) is not false) -%}
    {%- set is_active = not is_installed_package or has_primary_input -%}
    {%- set is_spark = target.type == 'spark' -%}
    {%- set is_evaluation_enabled = is_active and not is_spark -%}
    {%- set is_demo = not (is_installed_package or is_spark or has_primary_input or
    (var('churnline_attributes', false) is not false) or (var('churnline_extra_features', false) is
    not false)) -%}
    {%- set has_features = has_feature_input and not (var('churnline_scores', false) is not false)
    or is_demo -%}
    {%- set has_scores = is_evaluation_enabled and ((var('churnline_scores', false) is not false) or
    has_features or not (var('churnline_campaigns', false) is not false)) -%}
    {%- set is_score_only = is_active and ((var('churnline_score_only')) | string | lower == 'true')
    -%}
    {%- set prices_cutoffs = has_scores and not is_score_only -%}
    {{ prices_cutoffs | as_bool }}
  - &has_model >-
    {%- set has_feature_input = (var('churnline_customers', false) is not false) or
    (var('churnline_panel', false) is not false) or (var('churnline_subscriptions', false) is not
    false) or (var('churnline_events', false) is not false) -%}
    {%- set is_installed_package = project_name != 'churnline' -%}
    {%- set is_spark = target.type == 'spark' -%}
    {%- set has_primary_input = has_feature_input or (var('churnline_scores', false) is not false)
    or (var('churnline_campaigns', false) is not false) -%}
    {%- set is_demo = not (is_installed_package or is_spark or has_primary_input or
    (var('churnline_attributes', false) is not false) or (var('churnline_extra_features', false) is
    not false)) -%}
    {%- set has_features = has_feature_input and not (var('churnline_scores', false) is not false)
    or is_demo -%}
    {%- set is_active = not is_installed_package or has_primary_input -%}
    {%- set is_evaluation_enabled = is_active and not is_spark -%}
    {%- set has_model = has_features and is_evaluation_enabled -%}
    {{ has_model | as_bool }}
  - &has_refits >-
    {%- set has_feature_input = (var('churnline_customers', false) is not false) or
    (var('churnline_panel', false) is not false) or (var('churnline_subscriptions', false) is not
    false) or (var('churnline_events', false) is not false) -%}
    {%- set is_installed_package = project_name != 'churnline' -%}
    {%- set is_spark = target.type == 'spark' -%}
    {%- set has_primary_input = has_feature_input or (var('churnline_scores', false) is not false)
    or (var('churnline_campaigns', false) is not false) -%}
    {%- set is_demo = not (is_installed_package or is_spark or has_primary_input or
    (var('churnline_attributes', false) is not false) or (var('churnline_extra_features', false) is
    not false)) -%}
    {%- set has_features = has_feature_input and not (var('churnline_scores', false) is not false)
    or is_demo -%}
    {%- set is_active = not is_installed_package or has_primary_input -%}
    {%- set is_evaluation_enabled = is_active and not is_spark -%}
    {%- set has_model = has_features and is_evaluation_enabled -%}
    {%- set is_score_only = is_active and ((var('churnline_score_only')) | string | lower == 'true')
    -%}
    {%- set fits_model = has_model and not is_score_only -%}
    {%- set has_refits = fits_model and (('backtest' in (var('churnline_analyses')) | string or
    'all' in (var('churnline_analyses')) | string or is_demo and not (var('churnline_analyses'))) or
    ('splits' in (var('churnline_analyses')) | string or 'all' in (var('churnline_analyses')) |
    string or is_demo and not (var('churnline_analyses')))) -%}
    {{ has_refits | as_bool }}
  - &measures_importance >-
    {%- set has_feature_input = (var('churnline_customers', false) is not false) or
    (var('churnline_panel', false) is not false) or (var('churnline_subscriptions', false) is not
    false) or (var('churnline_events', false) is not false) -%}
    {%- set is_installed_package = project_name != 'churnline' -%}
    {%- set is_spark = target.type == 'spark' -%}
    {%- set has_primary_input = has_feature_input or (var('churnline_scores', false) is not false)
    or (var('churnline_campaigns', false) is not false) -%}
    {%- set is_demo = not (is_installed_package or is_spark or has_primary_input or
    (var('churnline_attributes', false) is not false) or (var('churnline_extra_features', false) is
    not false)) -%}
    {%- set has_features = has_feature_input and not (var('churnline_scores', false) is not false)
    or is_demo -%}
    {%- set is_active = not is_installed_package or has_primary_input -%}
    {%- set is_evaluation_enabled = is_active and not is_spark -%}
    {%- set has_model = has_features and is_evaluation_enabled -%}
    {%- set is_score_only = is_active and ((var('churnline_score_only')) | string | lower == 'true')
    -%}
    {%- set fits_model = has_model and not is_score_only -%}
    {%- set measures_importance = fits_model and ('importance' in (var('churnline_analyses')) |
    string or 'all' in (var('churnline_analyses')) | string or is_demo and not
    (var('churnline_analyses'))) -%}
    {{ measures_importance | as_bool }}
  - &fits_survival >-
    {%- set has_feature_input = (var('churnline_customers', false) is not false) or
    (var('churnline_panel', false) is not false) or (var('churnline_subscriptions', false) is not
    false) or (var('churnline_events', false) is not false) -%}
    {%- set is_installed_package = project_name != 'churnline' -%}
    {%- set is_spark = target.type == 'spark' -%}
    {%- set has_primary_input = has_feature_input or (var('churnline_scores', false) is not false)
    or (var('churnline_campaigns', false) is not false) -%}
    {%- set is_demo = not (is_installed_package or is_spark or has_primary_input or
    (var('churnline_attributes', false) is not false) or (var('churnline_extra_features', false) is
    not false)) -%}
    {%- set has_features = has_feature_input and not (var('churnline_scores', false) is not false)
    or is_demo -%}
    {%- set is_active = not is_installed_package or has_primary_input -%}
    {%- set is_evaluation_enabled = is_active and not is_spark -%}
    {%- set has_model = has_features and is_evaluation_enabled -%}
    {%- set is_score_only = is_active and ((var('churnline_score_only')) | string | lower == 'true')
    -%}
    {%- set fits_model = has_model and not is_score_only -%}
    {%- set fits_survival = fits_model and ('survival' in (var('churnline_analyses')) | string or
    'all' in (var('churnline_analyses')) | string or is_demo and not (var('churnline_analyses')))
    -%}
    {{ fits_survival | as_bool }}
  - &stores_model >-
    {%- set has_feature_input = (var('churnline_customers', false) is not false) or
    (var('churnline_panel', false) is not false) or (var('churnline_subscriptions', false) is not
    false) or (var('churnline_events', false) is not false) -%}
    {%- set is_installed_package = project_name != 'churnline' -%}
    {%- set is_spark = target.type == 'spark' -%}
    {%- set has_primary_input = has_feature_input or (var('churnline_scores', false) is not false)
    or (var('churnline_campaigns', false) is not false) -%}
    {%- set is_demo = not (is_installed_package or is_spark or has_primary_input or
    (var('churnline_attributes', false) is not false) or (var('churnline_extra_features', false) is
    not false)) -%}
    {%- set has_features = has_feature_input and not (var('churnline_scores', false) is not false)
    or is_demo -%}
    {%- set is_active = not is_installed_package or has_primary_input -%}
    {%- set is_evaluation_enabled = is_active and not is_spark -%}
    {%- set has_model = has_features and is_evaluation_enabled -%}
    {%- set is_score_only = is_active and ((var('churnline_score_only')) | string | lower == 'true')
    -%}
    {%- set fits_model = has_model and not is_score_only -%}
    {%- set stores_model = fits_model and ((var('churnline_model_file')) | string | lower not in
    ['none', 'false', '[]', '']) -%}
    {{ stores_model | as_bool }}
  - &learns_uplift >-
    {%- set is_installed_package = project_name != 'churnline' -%}
    {%- set has_feature_input = (var('churnline_customers', false) is not false) or
    (var('churnline_panel', false) is not false) or (var('churnline_subscriptions', false) is not
    false) or (var('churnline_events', false) is not false) -%}
    {%- set has_primary_input = has_feature_input or (var('churnline_scores', false) is not false)
    or (var('churnline_campaigns', false) is not false) -%}
    {%- set is_active = not is_installed_package or has_primary_input -%}
    {%- set is_spark = target.type == 'spark' -%}
    {%- set is_evaluation_enabled = is_active and not is_spark -%}
    {%- set is_demo = not (is_installed_package or is_spark or has_primary_input or
    (var('churnline_attributes', false) is not false) or (var('churnline_extra_features', false) is
    not false)) -%}
    {%- set has_campaigns = is_evaluation_enabled and ( (var('churnline_campaigns', false) is not
    false) or (var('churnline_launches', false) is not false) or is_demo ) -%}
    {%- set has_features = has_feature_input and not (var('churnline_scores', false) is not false)
    or is_demo -%}
    {%- set has_scores = is_evaluation_enabled and ((var('churnline_scores', false) is not false) or
    has_features or not (var('churnline_campaigns', false) is not false)) -%}
    {%- set may_list_by_uplift = has_campaigns and has_scores and (var('churnline_contact_by')) in
    ['auto', 'uplift'] -%}
    {%- set learns_uplift = has_campaigns and ('uplift' in (var('churnline_analyses')) | string or
    'all' in (var('churnline_analyses')) | string or is_demo and not (var('churnline_analyses'))) or
    may_list_by_uplift -%}
    {{ learns_uplift | as_bool }}

models:
  - name: int_churnline__calibration_curves
    config: {enabled: *prices_cutoffs}
    description: >-
      One row per score set, replicate and bin, with its smoothed and isotonic churn probabilities.

  - name: int_churnline__fitted_live_curve
    config: {enabled: *prices_cutoffs}
    description: The rows of `int_churnline__live_curve`, unless they come from a stored model.

  - name: int_churnline__reason_effects
    config: {enabled: *has_model}
    description: For each listed customer, the three feature groups that raise the score most.

  - name: int_churnline__refit_scores
    config: {enabled: *has_refits}
    description: The validation and test scores of each backtest date and each repeated split.

  - name: int_churnline__classifier_importance
    config: {enabled: *measures_importance}
    description: >-
      Permutation importance, as the decrease in held-out AUC when a feature, or one of its
      categories, is shuffled.

  - name: int_churnline__survival_fits
    config: {enabled: *fits_survival}
    description: The output of the survival models, as one row per model and measure.

  - name: int_churnline__model_file
    config: {enabled: *stores_model}
    description: Writes `model_file`, and holds its path.

  - name: int_churnline__uplift_scores
    config: {enabled: *learns_uplift}
    description: >-
      For each offer, the estimated reduction in each customer's churn probability. Trial customers
      are scored out of fold.

  - name: int_churnline__fit
    config: {enabled: *has_model}
    description: >-
      The output of fitting, or of loading `model_file`: one row per score and one per model. `kind`
      is fold_score (out of fold, for each candidate algorithm), final_score (test and live rows),
      in_sample_score, live_model or test_model.
