# Credit card holders. Two columns give the label away, and are left out by themselves.
customers: data/bank_churners.csv
customer_id_column: CLIENTNUM
label_column: Attrition_Flag
churned_value: Attrited Customer
