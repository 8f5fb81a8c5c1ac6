"""What is deployed to clusters and hosts."""
