exposures:
  - name: churnline_report
    label: Decision report
    type: analysis
    description: The HTML file that `churnline report` writes.
    owner: &owner {name: churnline}
    config: &when_demo
      # Each relation below is enabled only for some inputs; the demo enables all of them.
      enabled: >-
        {{ (project_name == 'churnline' and target.type != 'spark'
          and var('churnline_score_only') | string | lower != 'true' and [
          var('churnline_scores', ''), var('churnline_customers', ''), var('churnline_panel', ''),
          var('churnline_subscriptions', ''), var('churnline_events', ''), var('churnline_campaigns', ''),
          var('churnline_attributes', ''), var('churnline_extra_features', '')
        ] | select | list == []) | as_bool }}
    depends_on:
      - ref('churnline__recommendations')
      - ref('churnline__forecast')
      - ref('churnline__findings')
      - ref('churnline__run_info')
      - ref('churnline__scenarios')
      - ref('churnline__policies')
      - ref('churnline__cost_curve')
      - ref('churnline__break_even_ranges')
      - ref('churnline__cutoff_by_ratio')
      - ref('churnline__sensitivity')
      - ref('churnline__model_metrics')
      - ref('churnline__calibration_bins')
      - ref('churnline__deciles')
      - ref('churnline__importance')
      - ref('churnline__backtest')
      - ref('churnline__survival_curve')
      - ref('churnline__campaign_effects')
      - ref('churnline__effects_by_risk')
      - ref('churnline__uplift_curves')

  - name: churnline_dashboard
    label: Cost per cutoff
    type: dashboard
    description: The dashboard in examples/dashboard.
    owner: *owner
    config: *when_demo
    depends_on:
      - ref('churnline__cost_curve')
      - ref('churnline__recommendations')
      - ref('churnline__scenarios')
      - ref('churnline__run_info')

  - name: churnline_campaign
    label: Retention campaign
    type: application
    description: The files that `churnline launch` and `churnline export` write.
    owner: *owner
    config: *when_demo
    depends_on:
      - ref('churnline__contact_list')
      - ref('churnline__launch_rows')
