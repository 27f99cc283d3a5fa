"""All that differs between Linux, macOS and Windows. Use it through `current.system`."""
