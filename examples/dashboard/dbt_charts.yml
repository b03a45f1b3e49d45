sources:
  churnline:
    type: duckdb
    path: churnline.duckdb
