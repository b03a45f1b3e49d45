# UCI Iranian Churn (2020), doi:10.24432/C5JW3Z, CC BY 4.0: one labelled row per customer, no id.
customers: data/iranian_churn.csv
label_column: Churn
