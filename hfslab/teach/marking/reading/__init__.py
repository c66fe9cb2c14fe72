"""The reading page, on which a person reads reports and settles what the marker would not."""
