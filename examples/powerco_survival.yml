# Time to churn at PowerCo. A client's duration is their whole years with PowerCo when the table was
# made. Only measured quantities are used: the dates, and the channels that came and went over the
# years, would tell the model the duration itself.
customers: data/powerco_client_data.csv
customer_id_column: id
label_column: churn
duration_column: num_years_antig
duration_unit: years
exclude_columns: [date_activ, date_end, date_modif_prod, date_renewal, channel_sales, origin_up]
algorithm: forest
analyses: survival
