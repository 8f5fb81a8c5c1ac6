"""What runs where: Compose, Kubernetes, Helm and other descriptions of deployments."""
