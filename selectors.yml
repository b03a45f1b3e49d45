# `dbt build --selector score` builds one stage. A stage reads earlier stages only through
# the models that their `_outputs` selectors list, which tests/stages/test_package.py checks.
selectors:
  - name: prepare
    description: Rows with labels, splits and features.
    definition: tag:prepare

  - name: score
    description: Fits or loads the model, and scores the rows.
    definition: tag:score

  - name: evaluate
    description: Campaign effects, costs, confusion counts, calibration, policies and recommendations.
    definition: tag:evaluate

  - name: act
    description: The contact list, its reasons and its forecast.
    definition: tag:act

  - name: prepare_outputs
    definition:
      union:
        - churnline__feature_columns
        - int_churnline__accounts
        - int_churnline__activity
        - int_churnline__billing
        - int_churnline__customers
        - int_churnline__event_span
        - int_churnline__feature_catalogue
        - int_churnline__find_outcomes
        - int_churnline__folds
        - int_churnline__history
        - int_churnline__lifetimes
        - int_churnline__members
        - int_churnline__model_rows
        - int_churnline__revenue_steps
        - int_churnline__skew_sample
        - int_churnline__stopped_features
        - int_churnline__subscription_episodes
        - int_churnline__training_skew
        - int_churnline__unscored_rows
        - int_churnline__weights
        - stg_churnline__campaigns
        - stg_churnline__input_profiles
        - stg_churnline__launches
        - stg_churnline__panel_origin
        - stg_churnline__past_runs
        - stg_churnline__scores
        - stg_churnline__settings

  - name: score_outputs
    definition:
      union:
        - int_churnline__candidate_scores
        - int_churnline__class_count_validation
        - int_churnline__fitted_models
        - int_churnline__refit_pairs
        - int_churnline__refit_score_sets
        - int_churnline__scores
        - int_churnline__skew
        - int_churnline__stored_model

  - name: evaluate_outputs
    definition:
      union:
        - churnline__campaigns
        - churnline__customer_values
        - churnline__scenarios
        - int_churnline__arm_balance
        - int_churnline__attempts
        - int_churnline__campaign_checks
        - int_churnline__campaign_outcomes
        - int_churnline__constrained_cutoffs
        - int_churnline__live_curve
        - int_churnline__live_scores
        - int_churnline__lost_shares
        - int_churnline__sampling_validation
        - int_churnline__trial_rows
