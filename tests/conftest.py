from tests.postgres import _cluster, cluster, location, postgres_url

__all__ = ["_cluster", "cluster", "location", "postgres_url"]
