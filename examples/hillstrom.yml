# Hillstrom's e-mail trial (MineThatData, 2008), with "did not visit" read as churn.
campaigns: data/hillstrom.csv
label_column: visit
churned_value: 0
arm_column: segment
control_arm: No E-Mail
analyses: uplift
