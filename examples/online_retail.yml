# UCI Online Retail (Chen, Sain and Guo, 2012): order lines, and no cancellation date.
events: data/online_retail.parquet
customer_id_column: CustomerID
event_time_column: InvoiceDate
quantity_column: Quantity
unit_price_column: UnitPrice
