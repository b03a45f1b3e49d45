# ref() reaches only the use case that is being built. A source reaches any.
sources:
  - name: churn_quarterly
    schema: "{{ target.schema }}_churn_quarterly"
    tables:
      - name: churnline__forecast
