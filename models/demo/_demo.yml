models:
  - name: demo_churnline__customers
    description: >-
      One row per simulated customer, with the latent dates from which the other demo models are
      generated.

  - name: demo_churnline__subscriptions
    description: The simulated billing history. One row per subscription period.

  - name: demo_churnline__events
    description: The simulated activity log. One row per login, purchase or support ticket.

  - name: demo_churnline__attributes
    description: The simulated plan history, shaped like a dbt snapshot.

  - name: demo_churnline__campaigns
    description: >-
      A simulated randomized trial, whose treatment effect peaks at medium churn probability.
