# The published study of PowerCo: its forest, with SMOTE, priced by its cells and by the same levers.
customers: data/powerco_client_data.csv
customer_id_column: id
label_column: churn
costs: powerco_published_costs.csv

algorithm: forest
algorithm_params: {max_depth: 20, min_samples_split: 5, min_samples_leaf: 1, criterion: gini}
resampling: smote
analyses: importance
