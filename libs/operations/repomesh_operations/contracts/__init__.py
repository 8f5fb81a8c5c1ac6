"""The payload contracts of an organisation, with the types that cross repositories filled in."""
