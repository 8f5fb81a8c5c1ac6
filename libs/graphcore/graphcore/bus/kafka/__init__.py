"""The bus between processes: FastStream on Kafka."""
