title: Cost per cutoff
source: churnline

variables:
  scenario:
    input: select
    default: miss_5x
    options:
      query: scenarios

queries:
  scenarios: select scenario from churnline__scenarios order by cost_ratio
  curve: >-
    select cutoff, total_cost from churnline__cost_curve
    where is_reporting_split and cutoff is not null and {{ filter('scenario', scenario) }}
    order by cutoff
  answer: >-
    select scenario, cutoff, flagged, total_cost, strftime(built_at, '%Y-%m-%d %H:%M:%S UTC') as built
    from churnline__recommendations cross join (select built_at from churnline__run_info)
    where {{ filter('scenario', scenario) }}

charts:
  curve: {query: curve, type: line, x: cutoff, y: total_cost, title: Total cost at each cutoff}
  answer: {query: answer, type: table, title: Recommended}

rows: [curve, answer]
