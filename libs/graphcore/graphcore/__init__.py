"""What every service shares: the model, keys, events, the bus, the store and trust rules."""
