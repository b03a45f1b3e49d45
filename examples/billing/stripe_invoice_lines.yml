# The same simulated business as invoice lines, which date unpaid stops and keep past prices.
subscriptions: simulated_stripe_invoice_lines.csv.gz
billing_system: stripe
exchange_rates: exchange_rates.csv
costs: costs.csv
complete_before: 2026-06-19
