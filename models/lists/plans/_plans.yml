models:
  - name: int_churnline__plan_prices
    description: >-
      Shadow prices (Lagrange multipliers) for each plan that has a capped offer: one row per offer,
      and one for the budget, with the marginal saving per unit of that limit.

  - name: int_churnline__plan_steps
    description: >-
      One row per plan, customer and upgrade to a more expensive offer, with the plan's cumulative
      spend in descending order of `saving_per_spend`.

  - name: churnline__plan_curve
    description: >-
      One row per plan and budget, from 0 to the largest profitable spend, with the expected saving.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, budget]}}
    columns:
      - name: scenario
        data_type: varchar
        description: The plan's name.
      - name: budget
        data_type: double
        description: The cumulative spend.
      - name: contacts
        data_type: bigint
        description: The number of customers who get an offer.
      - name: expected_saving
        data_type: double
        description: Their expected saving, net of the contact cost.
      - name: next_saving_per_spend
        data_type: double
        description: >-
          The marginal net saving per unit of spend, up to the next row. It is 0 in the last row.
      - name: is_chosen
        data_type: boolean
        description: Whether this is the budget that the current list uses.

  - name: int_churnline__plan_options
    description: >-
      One row per plan, customer and profitable offer. An offer that takes an owner's time is kept
      only for the customers who gain most from it, up to the owner's capacity.
