"""A simulated subscription business, and its exports as each billing system defines them."""

import json
from dataclasses import dataclass
from itertools import count, pairwise, takewhile

import numpy as np
import pandas as pd

TODAY = pd.Timestamp("2026-06-19")
NEVER = pd.Timestamp("2200-01-01")
RATES = {"usd": 1, "eur": 1.25, "jpy": 1 / 150}
EXCHANGE_RATES = pd.DataFrame({"currency": RATES.keys(), "rate": RATES.values()})
_MINOR_UNITS = {"usd": 100, "eur": 100, "jpy": 1}
_MONTHLY_PRICES = {
    "usd": [1999, 4999, 11999],
    "eur": [1600, 4000, 9600],
    "jpy": [3000, 7500, 18000],
}


@dataclass(frozen=True)
class Subscription:
    """A customer's whole life. `stop_kind` is cancelled, unpaid or paused."""

    number: int
    started_at: pd.Timestamp
    paid_from: pd.Timestamp
    interval_months: int
    currency: str
    quantity: int
    first_price: int
    second_price: int
    repriced_at: pd.Timestamp
    stop_kind: str
    noticed_at: pd.Timestamp
    stopped_at: pd.Timestamp

    @property
    def customer_id(self):
        return f"cus_{self.number:05}"

    @property
    def id(self):
        return f"sub_{self.number:05}"

    @property
    def trial_end(self):
        return self.paid_from if self.paid_from > self.started_at else None

    def get_price(self, time):
        """The price per unit and interval, in minor units."""
        return self.second_price if self.repriced_at < time else self.first_price

    def get_mrr(self, time):
        amount = self.get_price(time) * self.quantity / _MINOR_UNITS[self.currency]
        return amount * RATES[self.currency] / self.interval_months

    def get_state(self, time):
        if self.stopped_at < time:
            return self.stop_kind
        if self.paid_from >= time:
            return "trial"
        return "cancelling" if self.noticed_at < time else "active"

    def list_cycles(self, time):
        """The (start, end) of each billing cycle that began before `time`."""
        bounds = (self.paid_from + pd.DateOffset(months=n * self.interval_months) for n in count())
        return list(takewhile(lambda cycle: cycle[0] < time, pairwise(bounds)))

    def get_period_end(self, time):
        cycles = self.list_cycles(min(time, self.stopped_at))
        return cycles[-1][1] if cycles else self.paid_from


def create_subscriptions(size=400, seed=0):
    """Cheaper plans stop sooner. A plan change, if any, is in the middle of a billing cycle."""
    rng, subscriptions = np.random.default_rng(seed), []
    for number in range(size):
        started_at = TODAY - pd.Timedelta(days=int(rng.integers(1, 900)), hours=-10)
        paid_from = started_at + pd.Timedelta(days=int(rng.choice([0, 14], p=[0.8, 0.2])))
        months = int(rng.choice([1, 3, 12], p=[0.7, 0.1, 0.2]))
        currency = str(rng.choice(list(RATES), p=[0.7, 0.15, 0.15]))
        first_tier, second_tier = rng.integers(3, size=2)
        cycle_count = int(rng.geometric(1 - (0.94 + 0.015 * first_tier) ** months))
        stopped_at = paid_from + pd.DateOffset(months=min(cycle_count * months, 600))
        repriced_at = paid_from + pd.Timedelta(days=int(rng.integers(35, 900)))
        is_repriced = repriced_at < stopped_at and abs(repriced_at.day - paid_from.day) in range(
            4, 26
        )
        stop_kind = str(rng.choice(["cancelled", "unpaid", "paused"], p=[0.75, 0.17, 0.08]))
        noticed_at = stopped_at - pd.Timedelta(days=int(rng.integers(1, 25)))
        subscriptions.append(
            Subscription(
                number,
                started_at,
                paid_from,
                months,
                currency,
                int(rng.choice([1, 3, 10], p=[0.7, 0.2, 0.1])),
                _MONTHLY_PRICES[currency][first_tier] * months,
                _MONTHLY_PRICES[currency][second_tier] * months,
                repriced_at if is_repriced else NEVER,
                stop_kind,
                noticed_at if stop_kind == "cancelled" else NEVER,
                stopped_at,
            )
        )
    return subscriptions


def to_unix_time(time):
    return None if time is None else int(time.timestamp())


def create_stripe_objects(subscriptions, today=TODAY):
    """Subscription objects. Prices and the period are those of `today`, inside the items."""
    objects = []
    for subscription in _list_started(subscriptions, today):
        state = subscription.get_state(today)
        has_notice = state in ("cancelling", "cancelled")
        is_annual = subscription.interval_months == 12
        recurring = {
            "interval": "year" if is_annual else "month",
            "interval_count": 1 if is_annual else subscription.interval_months,
            "usage_type": "licensed",
        }
        item = {
            "id": f"si_{subscription.number}",
            "current_period_end": to_unix_time(subscription.get_period_end(today)),
            "price": {"unit_amount": subscription.get_price(today), "recurring": recurring},
            "quantity": subscription.quantity,
        }
        statuses = {"trial": "trialing", "cancelled": "canceled", "unpaid": "unpaid"}
        objects.append(
            {
                "id": subscription.id,
                "customer": subscription.customer_id,
                "status": statuses.get(state, "active"),
                "currency": subscription.currency,
                "start_date": to_unix_time(subscription.started_at),
                "trial_end": to_unix_time(subscription.trial_end),
                "canceled_at": to_unix_time(subscription.noticed_at) if has_notice else None,
                "cancel_at": to_unix_time(subscription.stopped_at) if has_notice else None,
                "cancel_at_period_end": has_notice,
                "ended_at": to_unix_time(subscription.stopped_at) if state == "cancelled" else None,
                "cancellation_details": {
                    "reason": "cancellation_requested" if has_notice else None
                },
                "pause_collection": {"behavior": "void"} if state == "paused" else None,
                "items": {"object": "list", "data": [item], "has_more": False},
            }
        )
    return objects


def create_stripe_table(subscriptions, today=TODAY):
    """The objects flattened to columns, with the single item as `plan` and `quantity`."""
    rows = []
    for row in create_stripe_objects(subscriptions, today):
        [item] = row.pop("items")["data"]
        plan = {"amount": item["price"]["unit_amount"], **item["price"]["recurring"]}
        rows.append(
            row | {"plan": plan} | {key: item[key] for key in ("quantity", "current_period_end")}
        )
    return pd.json_normalize(rows).drop(columns="pause_collection").convert_dtypes()


def create_stripe_dashboard(subscriptions, today=TODAY):
    """The dashboard's export, which has major units."""
    rows = create_stripe_table(subscriptions, today)
    times = {
        "Start Date (UTC)": "start_date",
        "Current Period End (UTC)": "current_period_end",
        "Trial End (UTC)": "trial_end",
        "Canceled At (UTC)": "canceled_at",
        "Ended At (UTC)": "ended_at",
    }
    return pd.DataFrame(
        {
            "id": rows["id"],
            "Customer ID": rows["customer"],
            "Quantity": rows["quantity"],
            "Currency": rows["currency"],
            "Interval": rows["plan.interval"],
            "Interval Count": rows["plan.interval_count"],
            "Amount": rows["plan.amount"] / rows["currency"].map(_MINOR_UNITS),
            "Status": rows["status"].mask(rows["pause_collection.behavior"].notna(), "paused"),
            "Cancel At Period End": rows["cancel_at_period_end"],
        }
        | {name: _to_times(rows[key]).dt.strftime("%Y-%m-%d %H:%M") for name, key in times.items()}
    )


def create_fivetran_subscriptions(subscriptions, today=TODAY):
    """Fivetran's stg_stripe__subscription, which has no revenue and no trial dates."""
    rows = create_stripe_table(subscriptions, today)
    names = {
        "id": "subscription_id",
        "customer": "customer_id",
        "status": "status",
        "cancel_at_period_end": "is_cancel_at_period_end",
        "pause_collection.behavior": "pause_collection_behavior",
    }
    times = ["ended_at", "canceled_at", "cancel_at", "current_period_end"]
    return (
        rows[list(names)]
        .rename(columns=names)
        .assign(start_date_at=_to_times(rows["start_date"]))
        .assign(**{name: _to_times(rows[name]) for name in times})
    )


def create_stripe_snapshot(subscriptions, today=TODAY):
    """A dbt snapshot of the subscription table, with a version from each change."""
    versions = []
    for subscription in _list_started(subscriptions, today):
        changes = [
            getattr(subscription, name)
            for name in ("started_at", "paid_from", "repriced_at", "noticed_at", "stopped_at")
        ]
        times = sorted({time for time in changes if time < today})
        for valid_from, valid_to in pairwise([*times, None]):
            [row] = create_stripe_objects([subscription], valid_from + pd.Timedelta(1, "s"))
            nested = {key: json.dumps(value) for key, value in row.items() if type(value) is dict}
            versions.append(row | nested | {"dbt_valid_from": valid_from, "dbt_valid_to": valid_to})
    return pd.DataFrame(versions).convert_dtypes()


def create_stripe_invoices(subscriptions, today=TODAY):
    """Invoice objects. An invoice's own period is the previous cycle, and its lines have theirs."""
    invoices = []
    for subscription in _list_started(subscriptions, today):
        trial = (subscription.started_at, subscription.paid_from, 0, False)
        charges = [trial] if subscription.trial_end else []
        for start, end in subscription.list_cycles(today):
            charges.append((start, end, subscription.get_price(start), False))
            if start < subscription.repriced_at < min(end, today):
                share = (end - subscription.repriced_at) / (end - start)
                prices = -subscription.first_price, subscription.second_price
                charges += [
                    (subscription.repriced_at, end, price * share, True) for price in prices
                ]
        previous_start = subscription.started_at
        for index, (start, end, price, is_proration) in enumerate(charges):
            status = "paid" if start < subscription.stopped_at else subscription.stop_kind
            details = {"subscription": subscription.id, "proration": is_proration}
            line = {
                "id": f"il_{subscription.number}_{index}",
                "amount": round(price * subscription.quantity),
                "period": {"start": to_unix_time(start), "end": to_unix_time(end)},
                "parent": {
                    "type": "subscription_item_details",
                    "subscription_item_details": details,
                },
            }
            invoice = {
                "customer": subscription.customer_id,
                "status": {"unpaid": "uncollectible", "paused": "void"}.get(status, status),
                "currency": subscription.currency,
                "period_start": to_unix_time(previous_start),
                "period_end": to_unix_time(start),
                "total": line["amount"],
                "lines": {"data": [line], "has_more": False},
            }
            invoices += [invoice] * (status != "cancelled")
            previous_start = start
    return invoices


def create_fivetran_lines(subscriptions, today=TODAY):
    """Fivetran's stripe__invoice_line_item_details."""
    return pd.DataFrame(
        {
            "invoice_line_item_id": line["id"],
            "customer_id": invoice["customer"],
            "subscription_id": line["parent"]["subscription_item_details"]["subscription"],
            "invoice_status": invoice["status"],
            "period_start": pd.Timestamp(line["period"]["start"], unit="s"),
            "period_end": pd.Timestamp(line["period"]["end"], unit="s"),
            "invoice_line_item_amount": line["amount"],
            "currency": invoice["currency"],
            "proration": line["parent"]["subscription_item_details"]["proration"],
        }
        for invoice in create_stripe_invoices(subscriptions, today)
        for line in invoice["lines"]["data"]
    )


def create_chargebee_objects(subscriptions, today=TODAY):
    """Subscription objects, without the keys that have no value. `mrr` is 0 unless it is billed."""
    objects = []
    for subscription in _list_started(subscriptions, today):
        state = subscription.get_state(today)
        statuses = {"trial": "in_trial", "cancelling": "non_renewing", "unpaid": "cancelled"}
        monthly_price = subscription.get_price(today) // subscription.interval_months
        has_notice = state in ("cancelling", "cancelled")
        stopped_at = to_unix_time(subscription.stopped_at)
        fields = {
            "id": subscription.id,
            "customer_id": subscription.customer_id,
            "status": statuses.get(state, state),
            "started_at": to_unix_time(subscription.started_at),
            "trial_end": to_unix_time(subscription.trial_end),
            "cancel_schedule_created_at": to_unix_time(subscription.noticed_at)
            if has_notice
            else None,
            "cancelled_at": stopped_at if has_notice or state == "unpaid" else None,
            "cancel_reason": "not_paid" if state == "unpaid" else None,
            "pause_date": stopped_at if state == "paused" else None,
            "mrr": monthly_price * subscription.quantity * (state in ("active", "cancelling")),
            "currency_code": subscription.currency.upper(),
        }
        objects.append({key: value for key, value in fields.items() if value is not None})
    return objects


def create_other_table(subscriptions, today=TODAY):
    """An export of no known vendor, whose columns have their usual names."""
    statuses = {"trial": "Trial", "cancelling": "Pending cancellation", "paused": "On hold"}
    return pd.DataFrame(
        {
            "customer_id": subscription.customer_id,
            "Subscription ID": subscription.id,
            "started_at": subscription.started_at,
            "ended_at": subscription.stopped_at if state == "cancelled" else None,
            "Trial End": subscription.trial_end,
            "Status": statuses.get(state, state.title()),
            "price": subscription.get_price(today) / _MINOR_UNITS[subscription.currency],
            "Billing Cycle": {1: "Monthly", 3: "Every 3 months", 12: "Annual"}[
                subscription.interval_months
            ],
            "Seats": subscription.quantity,
            "Currency": subscription.currency.upper(),
        }
        for subscription in _list_started(subscriptions, today)
        for state in [subscription.get_state(today)]
    )


def write_pages(directory, objects, billing_system):
    """Write `objects` as the pages of the vendor's list call, and return their directory."""
    directory.mkdir()
    page_size = len(objects) // 3 + 1
    for start in range(0, len(objects), page_size):
        rows, has_more = objects[start : start + page_size], start + page_size < len(objects)
        if billing_system == "stripe":
            page = {"object": "list", "data": rows, "has_more": has_more}
        else:
            page = {"list": [{"subscription": row} for row in rows]}
            page |= {"next_offset": "next"} if has_more else {}
        (directory / f"page_{start}.json").write_text(json.dumps(page, indent=1))
    return directory


def create_settings(export, directory, subscriptions, today=TODAY):
    """Return the inputs and settings of a build from the export called `export`."""
    system = export.partition(" ")[0].replace("fivetran", "stripe")
    rows = EXPORTS[export](subscriptions, today)
    settings = {"mrr_column": "price"} if system == "other" else {"billing_system": system}
    if export != "fivetran subscriptions":
        settings["exchange_rates"] = EXCHANGE_RATES
    if isinstance(rows, list):
        rows = write_pages(directory / f"pages {today.month}", rows, system)
    return settings | {"subscriptions": rows, "complete_before": today.date()}


def _list_started(subscriptions, today):
    return [subscription for subscription in subscriptions if subscription.started_at < today]


def _to_times(seconds):
    return pd.to_datetime(seconds, unit="s")


EXPORTS = {
    "stripe json": create_stripe_objects,
    "stripe csv": create_stripe_table,
    "stripe dashboard": create_stripe_dashboard,
    "stripe snapshot": create_stripe_snapshot,
    "stripe invoices": create_stripe_invoices,
    "fivetran subscriptions": create_fivetran_subscriptions,
    "fivetran lines": create_fivetran_lines,
    "chargebee json": create_chargebee_objects,
    "chargebee csv": lambda *arguments: pd.DataFrame(create_chargebee_objects(*arguments)),
    "other csv": create_other_table,
}
