snapshots:
  - name: customers_snapshot
    relation: ref('customer_plans')
    config:
      schema: history
      unique_key: customer
      strategy: timestamp
      updated_at: updated_at
