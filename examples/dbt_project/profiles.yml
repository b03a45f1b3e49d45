shop:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: shop.duckdb
      schema: analytics
      threads: 4
      config_options:
        storage_compatibility_version: v1.4.0
