{{ config(enabled=churnline.may_estimate_values()) }}

with costs as (
    select * from {{ ref('stg_churnline__costs') }}
),

lifetimes as (
    select * from {{ ref('int_churnline__lifetimes') }}
    where exists (select 1 from costs where margin is not null)
),

-- Left truncation: exposure counts only in the last 730 days, and from 30 days before the first churn, since
-- earlier churners may be missing from the data.
observation_window as (
    select
        greatest(max(started_on + days) - 730, min(started_on + days) filter (where has_churned) - 30) as observed_from
    from lifetimes
),

risk_intervals as (
    select
        greatest(observed_from - started_on, 0) / {{ churnline.get_days_per_month() }} as entered_at,
        days / {{ churnline.get_days_per_month() }} as exited_at,
        count(*) as customers,
        count(*) filter (where has_churned) as churners
    from lifetimes
    cross join observation_window
    where exited_at > entered_at
    group by all
),

month_range as (
    select unnest(range(600)) as month
),

months as (
    select
        month,
        coalesce(sum(customers * (least(exited_at, month + 1) - greatest(entered_at, month))), 0) as exposure,
        coalesce(sum(churners) filter (where exited_at <= month + 1), 0) as churners
    from month_range
    left join risk_intervals on entered_at < month + 1 and exited_at > month
    group by month
),

-- A month with little exposure is shrunk toward the hazard rate of the longer-tenure half of the exposure.
tail_hazard as (
    select sum(churners) / sum(exposure) as hazard_rate
    from (
        select *, sum(exposure) over (order by month) / sum(exposure) over () as cumulative_share from months
    ) as shares
    where cumulative_share > 0.5
),

hazards as (
    select month, greatest((churners + 100 * hazard_rate) / (exposure + 100), 1e-6) as hazard_rate from months
    cross join tail_hazard
)

select
    month as tenure_month,
    hazard_rate - sum(hazard_rate) over (order by month) as log_survival,
    (1 - exp(-hazard_rate)) / hazard_rate as paid_share
from hazards
