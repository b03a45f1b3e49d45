models:
  - name: int_churnline__input_findings
    description: Findings on ids and labels.

  - name: int_churnline__event_findings
    description: >-
      Findings on outlier timestamps, outages and rows with no customer id in the event log.

  - name: int_churnline__cohort_findings
    description: Findings on the windows, the history and the definition of churn.

  - name: int_churnline__departure_findings
    description: >-
      Event types concentrated in the 30 days before churn, which suggests target leakage.

  - name: int_churnline__feature_findings
    description: Findings on excluded columns and suspected target leakage.

  - name: int_churnline__decision_findings
    description: Findings on the recommendations.

  - name: int_churnline__cost_findings
    description: Findings on the scenarios.

  - name: int_churnline__model_findings
    description: Findings on the quality of the scores.

  - name: churnline__findings
    description: One row per finding of this build, warnings first.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [finding, subject, message]}}
      - churnline.holds:
          name: churnline_has_no_warnings
          arguments: {condition: severity != 'warning'}
          config: {severity: warn}
    columns:
      - name: finding
        data_type: varchar
        description: A stable name for the kind of finding.
      - name: severity
        data_type: varchar
        description: >-
          `warning` if the numbers may mislead until you act, or else `note`.
      - name: subject
        data_type: varchar
        description: The input, column, setting, split or scenario concerned.
      - name: message
        data_type: varchar
        description: What was found, and what to do.

  - name: int_churnline__analysis_findings
    description: Findings of the backtest and survival analyses.

  - name: int_churnline__campaign_findings
    description: Findings about campaigns.

  - name: int_churnline__uplift_findings
    description: Findings of the analysis `uplift`.

  - name: int_churnline__live_findings
    description: Findings about live customers.

  - name: int_churnline__live_feature_findings
    description: Findings on feature drift between training rows and live customers.

  - name: int_churnline__limit_findings
    description: Findings about limits.

  - name: int_churnline__skipped_row_findings
    description: The history inputs from which `skip_bad_rows` dropped rows.

  - name: int_churnline__fail_on_gate
    description: One row. Raises an error if `fail_on` contains the name or severity of any finding.

  - name: int_churnline__track_findings
    description: Findings on the outcomes of earlier runs, and on changes since the previous run.

  - name: int_churnline__run_rows
    description: >-
      The rows that this run appends to the history. It depends on the findings, so that a failed
      build appends nothing.

  - name: int_churnline__billing_findings
    description: >-
      Findings on what the billing export leaves unknown, and on how its prices were read.

  - name: int_churnline__queue_findings
    description: Findings on owners and the call log.
