# IBM's fictional telecom customers, as saved by a spreadsheet. Two columns give the label away,
# and are left out by themselves.
customers: data/telco_semicolon_decimal_comma.csv
label_column: Churn Value
