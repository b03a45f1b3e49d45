# Held-out logistic scores for 946 customers of the UCI Iranian Churn data.
scores: data/iranian_scores.csv
