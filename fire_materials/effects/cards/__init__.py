"""What free-standing fires share: placement, facing, the hull they are drawn on, and their light."""
