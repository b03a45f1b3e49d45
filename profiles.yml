churnline:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('CHURNLINE_DATABASE', 'churnline.duckdb') }}"
      # Most models are small, and run in the shadow of a large one.
      threads: 3
      config_options:
        # BI drivers lag behind DuckDB, and cannot open its newest file format. Nor can 1.4 run
        # a view that calls if(), so views and macros spell out CASE.
        storage_compatibility_version: v1.4.0
        autoinstall_known_extensions: false
    # The master and the warehouse come from Spark's own configuration; see docs/spark.md.
    spark:
      type: spark
      method: session
      host: NA
      schema: churnline
      threads: 4
