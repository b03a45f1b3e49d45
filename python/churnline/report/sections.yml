# The title, caption and query of each chart section. $1 is the report's initial scenario.
plan:
  title: What another budget would buy
  caption: >-
    What the plan “{scenario}” should save at each budget. Where the line is flat, spending more
    buys little, and where it ends, nothing.
  relation: churnline__plan_curve
  uses_list_scenario: true
  query: >-
    select budget, expected_saving as saving, is_chosen from churnline__plan_curve
    where scenario = $1 qualify count(*) over () > 1

track_record:
  title: Were earlier forecasts right?
  caption: >-
    What each earlier run predicted for “{scenario}”, and what happened, once that was known, with 95%
    intervals. That saving rests on the save rate of its day. Only a holdout measures it.
  relation: churnline__track_record
  uses_list_scenario: true
  query: >-
    select prediction_date::varchar as day,
      unnest(['Predicted', 'Happened', 'Measured by holdout']) as series,
      unnest([predicted_churn, observed_churn, null]) as churn,
      unnest([null, observed_churn_error, null]) as churn_error,
      unnest([expected_saving, realised_saving, measured_saving]) as saving,
      unnest([null, realised_saving_error, null]) as saving_error
    from churnline__track_record where scenario = $1

ladder:
  title: Break-even ladder
  caption: >-
    The dearer a miss is against a false alarm, the more customers it pays to contact. Where the
    line is flat, the answer does not depend on getting your costs exactly right.
  relation: churnline__cutoff_by_ratio
  query: >-
    select if(policy = 'steady', 'Recommended', 'Exact minimum') as series, cost_ratio, flagged_share
    from churnline__cutoff_by_ratio
    where is_reporting_split and cost_ratio between 0.5 and 100
    order by policy desc, cost_ratio

sensitivity:
  title: What if the assumptions are wrong?
  caption: >-
    Each chart moves one assumption of scenario “{scenario}”, and lets the cutoff follow. Where the
    saving reaches zero, it no longer pays to contact anyone.
  relation: churnline__sensitivity
  query: >-
    select lever, lever_value as value, net_saving_per_customer as saving,
      costs.customer_value, costs.contact_cost, costs.save_rate
    from churnline__sensitivity join churnline__scenarios as costs using (scenario) where scenario = $1

calibration:
  title: Can the probabilities be trusted?
  caption: >-
    Customers are grouped by predicted chance. On the grey diagonal, as many churned as was
    predicted. The upright bars are 95% intervals.
  relation: churnline__calibration_bins
  query: >-
    select if(stage = 'raw', 'Raw score', 'Calibrated') as series, mean_prediction as predicted,
      churn_rate as observed, churn_rate_low as low, churn_rate_high as high
    from churnline__calibration_bins
    where is_reporting_split and binning = 'equal_count'
    order by stage, bin

lift:
  title: How well the scores rank
  caption: >-
    A bar of 3 means that this tenth of the customers churns three times as often as the average.
  relation: churnline__deciles
  query: select decile, lift from churnline__deciles where is_reporting_split and lift is not null

drivers:
  title: What the model relies on
  caption: >-
    How much worse the model ranks customers whom it never saw when one column is shuffled, with 95%
    intervals. This shows what predicts churn, not what causes it.
  relation: churnline__importance
  query: >-
    select feature, importance as value, importance_low as low, importance_high as high
    from churnline__importance where model = 'classifier' and level is null
    order by importance desc, feature limit 12

backtest:
  title: Would it have worked before?
  caption: >-
    On each past date the model learns only from what was known then. A gap between the lines is
    what it costs, in scenario “{scenario}”, never to refit.
  relation: churnline__backtest
  query: >-
    select prediction_date::varchar as day, unnest(['Refitted', 'First model kept']) as series,
      unnest([roc_auc, kept_roc_auc]) as auc,
      unnest([cost_per_customer, cost_per_customer + extra_cost_per_customer]) as cost
    from churnline__backtest where scenario = $1

survival:
  title: How long customers stay
  caption: >-
    The share who are still customers after each number of days. Those who have not left count for
    as long as they were watched.
  relation: churnline__survival_curve
  query: >-
    select coalesce(segment, 'Everybody') as series, max(days) as days, min(survival) as survival
    from (
      select *, max(days) over () as max_days,
        dense_rank() over (order by segment is not null, size desc, segment) as size_rank
      from (select *, max(at_risk) over (partition by segment) as size from churnline__survival_curve)
      where at_risk >= 10
    )
    where size_rank <= 6
    group by size_rank, segment, ceil(200 * days / greatest(max_days, 1))
    order by size_rank, 2

returns:
  title: When is a quiet customer gone?
  caption: >-
    Of those who have been quiet for this long, the share who come back. Where the curve flattens
    near zero, silence means churn.
  relation: churnline__return_curve
  query: >-
    select quiet_days, return_share from churnline__return_curve
    qualify quiet_days % (1 + max(quiet_days) over () // 300) = 0

effects:
  title: Whom contact keeps
  caption: >-
    The fall in churn in each fifth of the largest trial's list, with 95% intervals. An interval
    that crosses zero shows no effect.
  relation: churnline__effects_by_risk
  query: >-
    select ['Lowest risk', 'Low', 'Middle', 'High', 'Highest risk'][risk_band] as band,
      churn_reduction as value, churn_reduction_low as low, churn_reduction_high as high
    from (
      select *, sum(treated_customers) over (partition by scenario, arm) as size
      from churnline__effects_by_risk
    )
    qualify dense_rank() over (order by size desc, scenario, arm) = 1
    order by risk_band

uplift:
  title: By risk, or by who responds?
  caption: >-
    What contacting the first share of a trial's customers earns, when they are ordered by predicted
    response, by risk or at random. The highest point is the best campaign.
  relation: churnline__uplift_curves
  query: >-
    select if(targeting = 'random', 'At random', 'By ' || targeting) as series, contacted_share,
      profit_per_customer as profit
    from churnline__uplift_curves
    qualify dense_rank() over (order by scenario != $1, scenario, arm) = 1
    order by targeting != 'uplift', targeting desc, customers
