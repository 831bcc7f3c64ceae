"""Body and Frame → Track: channels over time."""
