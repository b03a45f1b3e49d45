# Simulated subscriptions, as Stripe's API gives them once flattened to CSV.
subscriptions: simulated_stripe.csv
billing_system: stripe
exchange_rates: exchange_rates.csv
costs: costs.csv
complete_before: 2026-06-19
