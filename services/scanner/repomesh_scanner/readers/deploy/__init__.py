"""Read where services run, how they are configured and what forwards to them."""
