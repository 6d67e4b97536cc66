"""Random embeddings of finite metrics in trees."""
