# Simulated scores. An offer costs 30 and always works, and a lost customer costs 200.
scores: data/offer_scores.csv
costs: offer_costs.csv
