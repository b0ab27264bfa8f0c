"""Binary accessibility calls from peaks or signal."""
