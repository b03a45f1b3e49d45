# The same simulated business, as Chargebee's API gives it once flattened to CSV.
subscriptions: simulated_chargebee.csv
billing_system: chargebee
exchange_rates: exchange_rates.csv
costs: costs.csv
complete_before: 2026-06-19
