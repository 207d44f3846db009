"""What a load balancer or a monitor asks: health checks, and metrics for Prometheus."""
