"""Servers and proxies that note who called, and the clients to compare: kubectl, and ours on two libraries."""
