{#
    All finding types, by topic: `severity`, message template (`message`) and `advice`. docs/findings.md is generated
    from this. The model that raises a finding fills each {name} placeholder. The CLI formats the first four itself.
#}
{% macro get_findings_catalogue() -%}
    {{ return({
        'Files and inputs': {
            'title_rows': {
                'severity': 'note',
                'message': 'Rows above the header were skipped.',
            },
            'footer_rows': {
                'severity': 'note',
                'message': 'Rows below the table, such as a total, were skipped.',
            },
            'repeated_header': {
                'severity': 'note',
                'message': 'A duplicate column name was given a numeric suffix.',
            },
            'rows_in_a_value': {
                'severity': 'note',
                'message': 'A quoted value contains lines that look like rows.',
                'advice': 'Check the file for an unmatched quote.',
            },
            'rows_numbered': {
                'severity': 'note',
                'message': 'The input has no customer_id column, so customers are identified by row number.',
                'advice': 'To use your own ids, set customer_id_column.',
            },
            'several_retained_labels': {
                'severity': 'warning',
                'message': '{labels:,} different labels were read as retained: {examples}.',
                'advice': 'If one means churned, add it to churned_value. If one means unknown, leave it blank.',
            },
            'blank_labels': {
                'severity': 'note',
                'message': '{rows:,} row(s) have no label. They are treated as live customers, and excluded from counts
                    and costs.',
            },
            'suppress_ids_blank': {
                'severity': 'warning',
                'message': '{given_rows:,} row(s) of suppress have no id, so they exclude no customer from the list.',
            },
            'bad_rows_skipped': {
                'severity': 'warning',
                'message': 'Input {input}: {bad_rows:,} of {given_rows:,} rows are invalid and were skipped.',
                'advice': 'To see why, build without skip_bad_rows.',
            },
            'events_without_customer': {
                'severity': 'note',
                'message': '{anonymous:,} of {events:,} events have no customer id and were excluded.',
            },
            'early_stray_events': {
                'severity': 'note',
                'message': '{early_outliers:,} event(s) are outliers, dated long before the rest. The history is taken
                    to start on {first_event_on}.',
            },
            'feed_stopped': {
                'severity': 'warning',
                'message': 'There are no {events} since {last_day}, {outage_days:,} days before complete_before. So that
                    this is not read as inactivity, {consequence}.',
                'advice': 'Restore the feed, or set complete_before to {outage_from}.',
            },
            'feed_outage': {
                'severity': 'note',
                'message': 'There are no events at all for {outage_days:,} days from {outage_from}. Prediction dates
                    whose windows this affects are excluded, and counted as not_covered in churnline__cohort_audit.',
            },
        },
        'History': {
            'no_gap': {
                'severity': 'warning',
                'message': 'gap_days is 0, so the model is rewarded for identifying customers who churn the day after
                    they are scored.',
                'advice': 'Unless you can reach them within a day, set it to the time that a campaign takes.',
            },
            'survivorship': {
                'severity': 'warning',
                'message': 'Only {churners:,} of {labelled:,} customers of {prediction_date} churned, against
                    {latest_churn_rate:.1%} on the latest date. {consequence}',
                'advice': 'If the history omits early churners, add them.',
            },
            'partial_coverage': {
                'severity': 'warning',
                'message': 'Input {input} does not cover {dates:,} of the prediction dates, from {first} to {last}. It
                    has rows for as few as {share:.0%} of a cohort.',
                'advice': 'Check its dates and ids, and see churnline__input_coverage.',
            },
            'young_snapshot': {
                'severity': 'note',
                'message': 'Input attributes covers far fewer customers on {dates:,} prediction date(s), up to {last},
                    than it does today. A missing row can cause target leakage, so those dates are excluded as
                    not_covered.',
            },
            'ends_are_last_days': {
                'severity': 'note',
                'message': 'Renewals start the day after a period ends, so each end is read as the last day covered.',
            },
            'ends_on_export_day': {
                'severity': 'note',
                'message': '{peak_end_count:,} of {ends:,} ends are on {peak_end_date}, after which almost no customers
                    would remain. That is taken as the day of the export, and those periods as open.',
            },
            'ends_on_one_day': {
                'severity': 'warning',
                'message': '{peak_end_count:,} of {ends:,} ends are on one day, {peak_end_date}. {consequence}',
                'advice': 'If a migration wrote them, restore the real ends.',
            },
            'feed_began_late': {
                'severity': 'note',
                'message': 'The log has "{event_type}" events only from {starts_on}, so earlier history gives no
                    labels.',
                'advice': 'To use that history, list only the older types in activity_types.',
            },
            'end_reason_share': {
                'severity': 'note',
                'message': '{share:.0%} of endings have the reason "{end_reason}", and count as churn.',
                'advice': 'To count only some, list them in churn_reasons.',
            },
            'suggested_label_days': {
                'severity': 'note',
                'message': 'After {quiet_days} days of inactivity, only {return_share:.0%} of customers return within
                    {follow_up_days} more. That suggests a label_days of {quiet_days}; yours is {label_days}.',
                'advice': 'See churnline__return_curve.',
            },
            'no_churn_elbow': {
                'severity': 'warning',
                'message': 'No length of inactivity shows that a customer has churned: after {quiet_days} inactive days,
                    {share:.0%} still return within {follow_up_days} more. A binary churn label is a poor fit here, so
                    read it as "temporarily inactive", and consider time to churn instead.',
                'advice': 'See churnline__return_curve.',
            },
            'cancellation_step': {
                'severity': 'warning',
                'message': '{share:.0%} of "{event_type}" events fall in the 30 days before their customer churned,
                    against {other_share:.0%} of other events.',
                'advice': 'If this is a step of cancelling and not a cause, it is too late to retain those customers.
                    Remove that type from the input, or increase gap_days.',
            },
        },
        'Billing exports': {
            'stop_date_unknown': {
                'severity': 'warning',
                'message': '{subscriptions:,} subscription(s) are unpaid, paused or gone since an unknown day. They are
                    not live, and have no label where that day decides it. The probabilities omit such stops, so they
                    run low.',
                'advice': 'Invoice lines, a dbt snapshot or weekly exports give the dates.',
            },
            'notice_date_unknown': {
                'severity': 'warning',
                'message': '{subscriptions:,} subscription(s) are scheduled to cancel, and are not live. The export does
                    not date such notices, so past cohorts keep those customers, and the probabilities run high.',
                'advice': 'Export the notice date, or keep a snapshot.',
            },
            'revenue_overwritten': {
                'severity': 'note',
                'message': 'Billing overwrites a price when the plan changes, so {extent}. Earlier prices and
                    downgrades cannot be features, so the forecast cannot allow for risk that varies with price.',
                'advice': 'Invoice lines or a snapshot restore past prices.',
            },
            'revenue_unknown': {
                'severity': 'warning',
                'message': '{unknown:,} of {running:,} running subscriptions have no price, as with tiered or metered
                    plans, so a margin gives their customers the mean value.',
                'advice': 'Give invoice lines, or your own mrr_column.',
            },
            'price_basis': {
                'severity': 'note',
                'message': 'Column "{price_column}" is read as {basis}.',
                'advice': 'If that is wrong, set {setting} to {remedy}.',
            },
        },
        'Columns': {
            'gives_label_away': {
                'severity': 'warning',
                'message': 'Column "{feature}" shows target leakage (AUC {solo_auc:.3f} on its own), so it was excluded
                    from training.',
                'advice': 'If it is known before customers churn, list it in keep_columns.',
            },
            'only_leavers_have': {
                'severity': 'warning',
                'message': 'Column "{feature}" has a value that only churners have, and live customers lack, so it was
                    recorded at churn. It was excluded from training.',
                'advice': 'If it is known before customers churn, list it in keep_columns.',
            },
            'recorded_late': {
                'severity': 'warning',
                'message': 'In input {input}, a missing row causes target leakage, as when a recent snapshot dates its
                    first rows by their last change. So {columns:,} column(s), such as "{example}", were excluded from
                    training.',
                'advice': 'For those that never change, supply a table with no dates and list them in
                    static_columns.',
            },
            'possible_leak': {
                'severity': 'warning',
                'message': 'Column "{feature}" {evidence}.',
                'advice': 'If it was filled in or updated after customers churned, list it in exclude_columns.',
            },
            'looks_like_id': {
                'severity': 'note',
                'message': 'Column "{feature}" differs for nearly every customer, like an id, so it was excluded from
                    training.',
                'advice': 'To use it anyway, list it in keep_columns.',
            },
            'missing_when_live': {
                'severity': 'warning',
                'message': '{features:,} feature(s) of input {input}, such as "{example}", have no value for live
                    customers, so they were excluded from training.',
                'advice': 'Extend the input to the live date.',
            },
            'numbers_read_as_text': {
                'severity': 'note',
                'message': 'Column "{feature}" is read as a number. Its text values, such as "{example}", are read as
                    missing.',
            },
            'holds_group_mean_label': {
                'severity': 'warning',
                'message': 'Each value of column "{feature}" equals the churn rate of the rows that contain it, so it
                    was computed from the labels{left_out}.',
                'advice': 'Supply the group instead.',
            },
            'skewed_when_live': {
                'severity': 'warning',
                'message': 'Column "{feature}" was excluded from training, since {description}.',
                'advice': 'Correct the column. If the change is real, list it in keep_columns.',
            },
            'new_values_when_live': {
                'severity': 'warning',
                'message': 'For {is_new:.0%} of live customers, column "{feature}" contains a value not seen in
                    training. Their scores ignore it.',
            },
            'blanker_when_live': {
                'severity': 'warning',
                'message': 'Column "{feature}" is filled for {is_filled:.0%} of live customers, against {was_filled:.0%}
                    of the training rows. That is consistent with their other columns, or with chance, or it is in
                    keep_columns.',
            },
        },
        'Scores and analyses': {
            'no_test_split': {
                'severity': 'note',
                'message': 'The cutoffs were selected and evaluated on the same rows, so expect slightly higher costs on
                    new customers, as in cross_fitted_cost_per_customer.',
                'advice': 'To evaluate them on other rows, mark some as test in a split column.',
            },
            'thin_test_split': {
                'severity': 'warning',
                'message': 'The test split has only {churners:,} churner(s) and {non_churners:,} non-churner(s), so its
                    costs are imprecise.',
            },
            'scores_rank_poorly': {
                'severity': 'warning',
                'message': 'On validation, the scores rank no better than random (AUC {roc_auc:.3f}), so calibration
                    gives every customer about the same probability.',
                'advice': 'Check that a higher score means more likely to churn, and that the label marks churners.',
            },
            'may_be_oversampled': {
                'severity': 'warning',
                'message': '{churn_rate:.0%} of the labelled rows churned.',
                'advice': 'If churners were oversampled or the classes balanced, every probability and saving here is
                    too high: set churn_rate to the true share who churn.',
            },
            'nearly_perfect': {
                'severity': 'warning',
                'message': 'The scores are nearly perfect (AUC {auc:.3f}), which suggests target
                    leakage{contradiction}.',
                'advice': 'If an input column changes when a customer churns, remove it from the model{how}.',
            },
            'rows_reweighted': {
                'severity': 'note',
                'message': 'To match churn_rate, each {class} counts {times:.1f} times on average, in every count and
                    cost.',
            },
            'old_model_decays': {
                'severity': 'note',
                'message': 'By {prediction_date}, keeping the model and cutoff of {kept_since} cost more than refitting,
                    by a statistically significant amount, in: {scenarios}.',
                'advice': 'Refit more often than that. See churnline__backtest.',
            },
            'ranking_decays': {
                'severity': 'warning',
                'message': 'Even refitted, the model reaches an AUC of {latest_auc:.3f} on the latest date, against
                    {earlier_auc:.3f} before. What predicts churn may have changed; try train_window_days.',
            },
            'not_a_forward_test': {
                'severity': 'note',
                'message': 'The test split is the latest fifth by "{split_date_column}". That is not a true forward
                    test: all labels and features were recorded at one time.',
                'advice': 'For one, supply events, subscriptions or a panel.',
            },
            'tells_the_time': {
                'severity': 'note',
                'message': 'The survival models exclude columns that encode the duration itself: {columns}.',
            },
            'analysis_not_run': {
                'severity': 'warning',
                'message': 'The analysis {analysis} did not run. It needs {needs}.',
            },
        },
        'Costs, cutoffs and lists': {
            'values_estimated': {
                'severity': 'note',
                'message': 'In scenario {scenario}, a customer is worth {mean_value:money} on average, based on revenue
                    and expected lifetime.',
                'advice': 'See churnline__customer_values and churnline__value_check.',
            },
            'part_is_at_stake': {
                'severity': 'note',
                'message': 'A downgrade loses only part of the revenue. On average a churner lost {lost_share:.0%} of
                    their revenue, so values are scaled by that.',
            },
            'value_counted_twice': {
                'severity': 'warning',
                'message': 'Scenario {scenario} charges for a false negative and also credits a true positive, so the
                    value of a customer is counted twice in the historical evaluation. The list and the forecast count it once.',
                'advice': 'Set customer_value, contact_cost and save_rate instead.',
            },
            'costs_are_assumed': {
                'severity': 'note',
                'message': '{costs_are} assumptions until a campaign with a random holdout measures what contact really
                    saves.',
            },
            'limits_not_met': {
                'severity': 'warning',
                'message': 'No cutoff meets all the limits of scenario {scenario}, so it has no recommendation.',
                'advice': 'Relax one; churnline__confusion_counts shows what each cutoff reaches.',
            },
            'limit_missed_on_test': {
                'severity': 'warning',
                'message': 'In scenario {scenario}, the cutoff meets the limits on validation, but on test its recall is
                    {recall:.0%} and its precision {precision:.0%}.',
                'advice': 'If a minimum is strict, set it with a margin.',
            },
            'contact_never_pays': {
                'severity': 'note',
                'message': 'In scenario {scenario}, contacting even a certain churner of its customer_value costs at
                    least as much as it saves.',
            },
            'everybody_or_nobody': {
                'severity': 'note',
                'message': 'In scenario {scenario}, the best policy is to contact {whom}, which needs no model.',
            },
            'cutoff_lost_money': {
                'severity': 'warning',
                'message': 'In scenario {scenario}, the cutoff lost {loss:money} per customer on {evaluated_on}, against
                    contacting nobody.',
                'advice': 'Use the forecast, which is also fitted on those rows.',
            },
            'model_adds_little': {
                'severity': 'warning',
                'message': 'In scenario {scenario}, the model {adds_little} over contacting {baseline_policy}: it
                    {saves} {amount:money} per customer, and the 90% interval of the saving runs from
                    {saving_per_customer_low:money} to {saving_per_customer_high:money}.{remark}',
            },
            'list_differs_from_record': {
                'severity': 'note',
                'message': 'In scenario {scenario}, the evaluation flags {flagged_share:.0%} of customers and the list
                    {listed_share:.0%}, since {reason}.',
            },
            'sample_too_small': {
                'severity': 'warning',
                'message': 'In scenario {scenario}, the validation split is too small to select a cutoff: the best
                    cutoff could flag anything from {flagged_share_low:.0%} to {flagged_share_high:.0%} of customers.',
                'advice': 'More labelled rows would narrow that.',
            },
            'rival_is_better': {
                'severity': 'note',
                'message': '{kind} "{rival}" would cost less than the recommended cutoff, by a statistically significant
                    amount, in: {scenarios}.',
                'advice': 'See churnline__comparisons.',
            },
            'rival_is_no_better': {
                'severity': 'note',
                'message': '{kind} "{rival}" is not shown to cost less than the recommended cutoff.',
                'advice': 'See churnline__comparisons.',
            },
            'values_not_used': {
                'severity': 'note',
                'message': 'Customers have individual values, but no scenario has a save_rate, so none can use them.',
                'advice': 'Specify costs as customer_value, contact_cost and save_rate.',
            },
            'scores_drift': {
                'severity': 'warning',
                'message': 'Live scores are distributed differently from those used to select the cutoff (stability
                    index {stability_index:.2f}). No check found a broken input,
                    so the list takes the change as
                    real.',
                'advice': 'See churnline__score_drift.',
            },
            'left_off_the_list': {
                'severity': 'note',
                'message': '{customers:,} live customer(s) are on no contact list: {reason}.',
            },
            'level_moved': {
                'severity': 'note',
                'message': 'Recent labels, or the season, imply {more_or_less} churn than validation had at the same scores,
                    so the list expects {today:.1%} where the historical evaluation would expect {usual:.1%}.',
            },
            'suppress_ids_unknown': {
                'severity': 'warning',
                'message': '{unknown:,} of the {ids:,} id(s) in suppress belong to no known customer.',
                'advice': 'Unless those are former customers, check that they are spelled as in the other inputs.',
            },
        },
        'Earlier runs': {
            'scored_in_sample': {
                'severity': 'warning',
                'message': 'The stored model was fitted on outcomes after this prediction date, so its scores look more
                    accurate than they are. This run is not added to the history.',
                'advice': 'To replay a past date, fit with that complete_before.',
            },
            'churn_shifted': {
                'severity': 'note',
                'message': 'Customers churned {more_or_less} than was predicted in {runs:,} closed run(s), from {first}
                    to {last}: {observed:.1%} against {expected:.1%}.',
                'advice': 'See churnline__track_record.',
            },
            'forecast_missed': {
                'severity': 'warning',
                'message': 'In scenario {scenario}, {missed:,} of {closed:,} closed forecasts missed their interval by
                    more than sampling error. The latest, of {last}, expected {expected:money} and realised
                    {realised:money}.',
                'advice': 'Check that the model is a recent fit. See churnline__track_record.',
            },
            'open_run_is_off': {
                'severity': 'warning',
                'message': 'After {days_watched} days, {observed:.1%} of the customers of {prediction_date} {have},
                    where {expected:.1%} were expected, and the scores rank them with an AUC of {roc_auc:.2f}.',
                'advice': 'Check the inputs, and what has changed in the business. See churnline__track_record.',
            },
            'refit_would_pay': {
                'severity': 'warning',
                'message': 'In the run of {last}, the stored model {fault}.',
                'advice': 'Build once without score_only.',
            },
            'since_last_run': {
                'severity': 'note',
                'message': 'In scenario {scenario}, the list has {contacts:,} contacts, against {were:,} on {last}, and
                    {kept_share:.0%} of it was listed then too.{cutoffs}',
            },
            'input_moved': {
                'severity': 'note',
                'message': 'Feature "{feature}" {change} on {last}.',
                'advice': 'If the customers did not change so much, check its source and its unit.',
            },
        },
        'Campaigns': {
            'arms_do_not_fit': {
                'severity': 'warning',
                'message': 'Campaign {campaign} has {control_customers:,} of {customers:,} customers in its control,
                    which is very improbable under its design. No scenario or list uses its result.',
                'advice': 'If rows were lost or moved between arms, its effect is wrong. If the design was different,
                    give the campaign a holdout_share column.',
            },
            'launches_not_measured': {
                'severity': 'warning',
                'message': 'The customers of {launch_count:,} launched campaign(s) are excluded from the list, but their
                    effect is not measured.',
                'advice': 'Set the var churnline_campaigns as in docs/dbt.md. The build fails without it once their
                    outcomes arrive.',
            },
            'campaign_open': {
                'severity': 'note',
                'message': 'Campaign {campaign} is open. Interim: {so_far}.{until}',
            },
            'holdout_contacted': {
                'severity': 'warning',
                'message': 'Campaign {campaign}: {reached:,} of its {customers:,} holdout customers were reached. The
                    effect on those reached allows for that, and is less precise.',
                'advice': 'Give teams only churnline__work_queue or an exported list.',
            },
            'contacts_unmatched': {
                'severity': 'note',
                'message': '{unmatched:,} of {calls:,} rows of contacts are of no running campaign, and were ignored.',
                'advice': 'If they should count, check their ids and dates.',
            },
            'customers_without_owner': {
                'severity': 'note',
                'message': '{unowned:,} of {customers:,} live customers have no owner. They are listed with no limit
                    per owner.',
                'advice': 'See churnline__owner_forecast.',
            },
            'owners_unmatched': {
                'severity': 'warning',
                'message': '{unmatched:,} owner(s) in the input owners, such as "{example}", have no live customer.',
                'advice': 'If a name is misspelt, that owner has the default capacity.',
            },
            'labelled_early': {
                'severity': 'warning',
                'message': 'Campaign {campaign} has labels, but its window runs until {last_day}. {consequence}',
            },
            'campaign_has_one_arm': {
                'severity': 'warning',
                'message': 'Campaign {campaign} has only one arm, so its effect cannot be measured.',
            },
            'outcomes_missing': {
                'severity': 'warning',
                'message': 'Campaign {campaign} is measured without {missing:,} customer(s) who have no label and are
                    not in the history. {consequence}',
            },
            'arm_has_no_scenario': {
                'severity': 'warning',
                'message': 'Arm {arm} belongs to no scenario of costs, so no list uses what it measured.',
                'advice': 'Add a scenario column to campaigns, or name the arm as its scenario.',
            },
            'save_rate_contradicted': {
                'severity': 'warning',
                'message': 'Scenario {scenario} assumes a save rate of {assumed:.0%}, and campaigns show about
                    {measured:.0%}. Its list and forecast use the measured rate.',
                'advice': 'For the historical evaluation at that rate, see {twin}.',
            },
            'offer_in_the_log': {
                'severity': 'note',
                'message': 'Only contacted customers have "{event_type}" events, so sending the offer generated them,
                    and they were excluded from the log.',
                'advice': 'To count them as activity, list them with the other types in activity_types.',
            },
            'contacted_rows_unused': {
                'severity': 'note',
                'message': '{contacted:,} labelled row(s) belong to contacted customers, and are excluded from training
                    and evaluation. In counts and costs, {held_out:,} row(s) of the holdout represent them.',
            },
            'recorded_after_contact': {
                'severity': 'warning',
                'message': 'Column "{feature}" of campaigns differs between the arms or reveals the label, so it was
                    recorded after contact. The uplift model excludes it.',
            },
            'uplift_beats_risk': {
                'severity': 'note',
                'message': 'In scenario {scenario}, choosing by uplift earns {by_uplift:money} per customer on held-out
                    rows of the trial, and choosing by risk {by_risk:money}.',
                'advice': 'See churnline__uplift_policies.',
            },
            'uplift_is_no_better': {
                'severity': 'note',
                'message': 'Choosing by uplift is not shown to outperform choosing by risk.',
                'advice': 'See churnline__uplift_policies.',
            },
        },
    }) }}
{%- endmacro %}
