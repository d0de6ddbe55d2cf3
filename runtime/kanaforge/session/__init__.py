"""What every input method keeps while a user types, without any terminal or window system."""
