"""What an effect is, with no knowledge of any one type."""
