"""The OpenAPI document, made from the operations and each game's types."""
