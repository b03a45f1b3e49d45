# PowerCo's energy clients (BCG X course material).
customers: data/powerco_client_data.csv
customer_id_column: id
label_column: churn
