"""What several effect types are made of."""
