"""Proxies and gateways: which paths they send to which addresses."""
