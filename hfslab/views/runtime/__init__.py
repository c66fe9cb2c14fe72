"""What keeps a widget alive and safe from other cells. Start reading at `live.Live`."""
