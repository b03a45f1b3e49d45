-- Turns policies with a duration in quarters into subscription periods. Any cause ends a policy.
copy (
    select
        row_number() over () as customer_id,
        "issue.date" as started_at,
        if(allcause = 1, "issue.date" + ceil(duration * 365.25 / 4)::integer, null) as ended_at,
        *
    from 'data/us_life_lapse.csv'
) to 'data/us_life_periods.parquet'
