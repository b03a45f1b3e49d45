# IBM's sample of fictional telecom customers, priced with the levers in costs.csv.
customers: data/ibm_telco.csv
label_column: Churn
costs: costs.csv
