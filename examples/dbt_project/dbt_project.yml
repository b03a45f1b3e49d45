name: shop
profile: shop

flags:
  send_anonymous_usage_stats: false

models:
  shop:
    billing: {+schema: billing, +materialized: table}
    marts: {+schema: marts, +materialized: table}
  churnline:
    # Each use case builds into a schema of its own; see README.md.
    +schema: "churn_{{ var('use_case', 'quarterly') }}"

vars:
  churnline_subscriptions: "{{ ref('shop', 'subscriptions') }}"
  churnline_events: "{{ ref('shop', 'usage_events') }}"
  churnline_attributes: "{{ ref('shop', 'customers_snapshot') }}"
  churnline_costs: "{{ ref('shop', 'offers') }}"
  churnline_campaigns: "{{ churnline.launches() }}"
  churnline_customer_id_column: customer
  churnline_start_column: start_date
  churnline_end_column: ended_at
  churnline_event_time_column: created
  churnline_event_type_column: event_name
  churnline_complete_before: "2026-07-01"
  churnline_algorithm: logistic
  churnline_random_seed: 7
  churnline_steps_apart: true
